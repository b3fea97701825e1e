"""A costmap with furniture in it, and a planner that treats goals as Nav2's Navfn does."""

import math
from collections import deque

import numpy as np
import shapely

CELL = 0.1
TOLERANCE = 0.5
"""How far along each axis a goal is moved to a cell that can be reached, by Nav2's default."""


class Costmap:
    def __init__(self, floor, furniture, radius):
        self.free = (
            shapely.union_all(floor).difference(shapely.union_all(furniture)).buffer(-radius)
        )
        left, bottom, right, top = (round(edge / CELL) for edge in self.free.bounds)
        cells = np.mgrid[left : right + 1, bottom : top + 1].reshape(2, -1).T
        self.cells = set(map(tuple, cells[shapely.contains_xy(self.free, cells * CELL)].tolist()))

    def path(self, start, goal):
        """Points from the start to the goal, or to where it was moved. None if there is no path."""
        came_from = self._wavefront(min(self.cells, key=lambda cell: _metres(cell, start)))
        near = [
            cell
            for cell in came_from
            if max(abs(cell[0] * CELL - goal[0]), abs(cell[1] * CELL - goal[1])) <= TOLERANCE
        ]
        if not near:
            return None
        cell, points = min(near, key=lambda cell: _metres(cell, goal)), []
        if shapely.contains_xy(self.free, *goal) and _metres(cell, goal) < 2 * CELL:
            points.append(tuple(goal))
        while cell:
            points.append((cell[0] * CELL, cell[1] * CELL))
            cell = came_from[cell]
        return points[::-1]

    def _wavefront(self, start):
        came_from, front = {start: None}, deque([start])
        while front:
            x, y = cell = front.popleft()
            for other in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if other in self.cells and other not in came_from:
                    came_from[other] = cell
                    front.append(other)
        return came_from


def _metres(cell, point):
    return math.dist((cell[0] * CELL, cell[1] * CELL), point)
