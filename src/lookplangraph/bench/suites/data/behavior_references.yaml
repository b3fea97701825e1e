# Model-written reference plans, for three activities. The search's plan is longer for the last two.
format: 1
references:
  packing_recreational_vehicle_for_trip: >
    goto(recreational_vehicle_1); open(recreational_vehicle_1);
    goto(lawn_1); pick_up(wicker_basket_1);
    goto(recreational_vehicle_1); put_inside(wicker_basket_1, recreational_vehicle_1);
    goto(lawn_1); pick_up(wicker_basket_2);
    goto(recreational_vehicle_1); put_inside(wicker_basket_2, recreational_vehicle_1);
    close(recreational_vehicle_1)
  remove_sod: >
    goto(lawn_1);
    pick_up(turf_1); put_inside(turf_1, barrow_1); pick_up(turf_2); put_inside(turf_2, barrow_1);
    pick_up(turf_3); put_inside(turf_3, barrow_1); pick_up(turf_4); put_inside(turf_4, barrow_1)
  sorting_books_on_shelf: >
    goto(bookcase_1);
    pick_up(textbook_2); put_on(textbook_2, textbook_1);
    pick_up(comic_book_2); put_on(comic_book_2, comic_book_3);
    pick_up(notebook_2); put_on(notebook_2, notebook_1);
    pick_up(comic_book_1); put_on(comic_book_1, comic_book_2)
