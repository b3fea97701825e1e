# Which things fit in which containers. It is model-written. All lengths are in metres.
#
# A compound counts as its last words. What is not listed is taken to fit, or to hold anything, and
# a node's own `size` outweighs its class. Both tables err towards fitting, since a container that
# is wrongly passed over would hide the thing for good.

# The longest side of a small thing of each class, folded if it folds.
at_least:
  0.1: [mug, bottle, phone, remote, spectacles, toothbrush, banana, fork, spoon, knife,
    pen, pencil, scissors, wallet, passport, book, sandwich]
  0.15: [bowl, plate, vase, shoe, tablet_computer, e_reader, magazine, newspaper, jug, teapot,
    hammer, football, headphones, hair_dryer]
  0.2: [kettle, saucepan, pan, toaster, umbrella, towel, shirt, sweater, trousers, dress, lamp,
    drill, watermelon, bucket, folder, binder]
  0.25: [laptop, keyboard, tray, coat, jacket, blanket, pillow, cushion, backpack, basketball]
  0.35: [monitor, printer, microwave, duvet, stool, laundry_basket, suitcase, briefcase]
  0.55: [tv, vacuum, violin, skateboard, tennis_racket]
  0.65: [chair, guitar, walking_frame, rollator, wheelchair, crutch, baseball_bat, hockey_stick,
    golf_club, stroller]
  0.9: [broom, mop, rake, ladder, ironing_board, bicycle, mattress, wheelbarrow]

# The longest thing that goes into a large container of each class.
at_most:
  0.09: [ring_box, matchbox, pill_bottle, medicine_bottle]
  0.19: [glasses_case, spectacle_case, pill_box, jar]
  0.24: [pencil_case, lunchbox, jewelry_box, jewellery_box, milk_carton, juice_carton, egg_carton,
    tissue_box, cookie_tin, biscuit_tin, purse, water_bottle]
  0.34: [cereal_box, shoe_box, shoebox, first_aid_kit, coffee_machine, kettle, toaster, pot,
    saucepan]
  0.5: [microwave, briefcase, bread_bin, mailbox, medicine_cabinet, nightstand, backpack]
  0.6: [toolbox, oven, dishwasher, washing_machine, dryer, fridge]
  0.85: [drawer, dresser, suitcase, cooler]
