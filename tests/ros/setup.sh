#!/usr/bin/env bash
# Makes .venv/ros: ROS 2 from wheels, and our packages built for it. It needs a C++ compiler.
# All else is borrowed from .venv, which may be installed at the same time.
set -euo pipefail
cd "$(dirname "$0")/../.."
prefix=$PWD/.venv/ros
python=$prefix/bin/python
path_of() { "$1" -c "import sysconfig; print(sysconfig.get_path('$2'))"; }

.venv/bin/python -m venv --clear --without-pip "$prefix"
.venv/bin/python -m pip --python "$python" install --quiet --no-compile \
    --constraint constraints.txt --requirement tests/ros/requirements.txt

# The wheels name the include folders of the machine that built them.
includes="$(path_of "$python" include);$("$python" -c 'import numpy; print(numpy.get_include())')"
sed -i -E "s|\"/opt/python/[^\"]*\"|\"$includes\"|" "$prefix"/share/*/cmake/*generator_pyExport.cmake

export AMENT_PREFIX_PATH=$prefix CMAKE_PREFIX_PATH=$prefix PATH=$prefix/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for package in ros/* tests/ros/stand_ins/*; do
    build=$scratch/$(basename "$package")
    {
        cmake -S "$package" -B "$build" -G Ninja -DBUILD_TESTING=OFF \
            -DCMAKE_INSTALL_PREFIX="$prefix" -DPython3_EXECUTABLE="$python" &&
            cmake --build "$build" --target install
    } >"$scratch/log" 2>&1 || { tail -n 40 "$scratch/log" >&2; exit 1; }
done

borrowed=$(path_of .venv/bin/python purelib)
echo "import site; site.addsitedir('$borrowed')" >"$(path_of "$python" purelib)/borrowed.pth"
