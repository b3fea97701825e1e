# Model-written tasks in office.yaml. The speaker is Noor, at her desk.
# The instructions are fixed. Never reword one to suit a planner, and never train on them.
format: 1
simple:
  open_cabinet:
    instruction: Bruno left his cabinet open again. Would you shut it?
    goal: closed(cabinet_1)
  spill:
    instruction: I've just knocked my coffee over. Bring me something to wipe that up with.
    goal: delivered(paper_towel|sponge)
  milk_left_out:
    instruction: Someone left the milk out. Deal with it before it goes off.
    goal: inside(milk, fridge_1)
  parcel:
    instruction: Hana's parcel has arrived. Drop it on her desk.
    goal: ontop(parcel_1, desk_8)
  headache:
    instruction: I have a splitting headache. Is there anything you can get me for it?
    goal: delivered(aspirin)
  too_warm:
    instruction: Dalia says her office is like a sauna.
    goal: turned_off(heater_1)
  other_pen:
    instruction: Fetch me a pen, but not a red or a blue one.
    goal: delivered(pen_3)
  smell:
    instruction: Something on Mateo's desk is starting to smell. Put it where food scraps go.
    goal: inside(banana_1, compost_bin_1)
  healthy_snack:
    instruction: Gustav skipped lunch. Leave a piece of fruit on his desk, one that's still good to eat.
    goal: ontop(apple_1|orange_1, desk_7)
  flat_phone:
    instruction: My phone is about to die. Can you find me something for that?
    goal: delivered(charger)
  budget:
    instruction: Take the budget report from the printer to the accountant's desk.
    goal: ontop(report_1, desk_2)
  passport:
    instruction: Amara's passport shouldn't be lying around. Lock it away in her office.
    goal: inside(passport_1, safe_1); closed(safe_1)
  fire_risk:
    instruction: Something in the electronics lab was left on and could start a fire. Switch it off.
    goal: turned_off(soldering_iron_1)
  wallet:
    instruction: Nobody knows whose wallet that is in the meeting room. Put it where its owner would go to ask.
    goal: inside(wallet_1, box_1)
  whiteboard:
    instruction: The speaker needs something to write on the whiteboard with. Leave it on the lectern.
    goal: ontop(marker_1, lectern_1)
long:
  warm_lunch:
    instruction: Kofi is stuck on a call. Warm up his lunch and take it to his desk, with something to eat it with.
    goal: hot(soup_1); ontop(soup_1, desk_11); ontop(spoon, desk_11)
  dirty_mugs:
    instruction: Go round the building, collect every dirty mug and run them through the dishwasher.
    goal: clean(all mug[is dirty])
  storm:
    instruction: There's a storm coming. Make sure the rain can't get in anywhere.
    goal: closed(all window)
  two_guests:
    instruction: Two guests are meeting Amara in the soundproof room. Put out a bottle of water for each guest, and one pen.
    goal: ontop(2 water_bottle, table_3); ontop(pen, table_3)
  post_round:
    instruction: Imran is away, so hold on to his parcel, but deliver the others to people's desks.
    goal: ontop(parcel_1, desk_8); ontop(parcel_3, desk_18); at(parcel_2, shelf_1)
  library_books:
    instruction: The library wants all its books back on its shelf. Don't take anyone's own copy.
    goal: at(book_1, bookshelf_2); at(book_3, bookshelf_2); at(book_4, bookshelf_2); not at(book_2, bookshelf_2)
  after_meeting:
    instruction: The meeting in the large room is over. Refrigerate the leftover food, put the plate in the dishwasher and turn off whatever they left on.
    goal: inside(sandwich_1, fridge_1); inside(plate_1, dishwasher_1); turned_off(projector_1)
  sort_waste:
    instruction: Omar's empty can, the old newspaper and the dead battery all need throwing out, each in the right bin.
    goal: inside(soda_can_1, recycling_bin_2); inside(newspaper_1, recycling_bin_1); inside(battery_1, recycling_bin_3)
  vegan_visitor:
    instruction: Jolene's visitor doesn't eat animal products or drink alcohol. Bring a meal from the fridge and a cold drink to her desk.
    goal: ontop(salad_1, desk_10); ontop(water_bottle, desk_10)
  drilling:
    instruction: Quinn has to make some holes in a bracket at the robot lab's bench. Bring the tool for it, and something to protect the eyes.
    goal: ontop(drill_1, workbench_2); ontop(goggles_1, workbench_2)
  closing_time:
    instruction: We're closing up. Turn off all the lamps, projectors and TVs, except the lamp in the director's office.
    goal: turned_off(lamp_2); turned_off(lamp_3); turned_off(all projector); turned_off(all tv); turned_on(lamp_1)
  lecture:
    instruction: Get the lecture hall ready. The projector should be running, and on the lectern I want two fresh batteries and a cable to connect a laptop to the projector.
    goal: turned_on(projector_2); ontop(2 battery[new], lectern_1); ontop(cable_2, lectern_1)
  unwell:
    instruction: Priya is shivering and thinks she has a fever. Take her something to check with and something to keep her warm. She's at her desk.
    goal: ontop(thermometer_1, desk_16); ontop(blanket_1|scarf_1, desk_16)
  keyboards:
    instruction: Elias needs a keyboard that works, so take one from IT to his desk. The one that doesn't work can go out with the electronic waste.
    goal: ontop(keyboard_1, desk_5); inside(keyboard_2, recycling_bin_3)
  errands:
    instruction: Post the letter that's ready to go on Gustav's desk, shred Bruno's expired contract, and get Mateo's phone back to his desk.
    goal: inside(contract_1, shredder_1); turned_on(shredder_1) then inside(contract_1, shredder_1); inside(envelope_1, mailbox_1); ontop(phone_1, desk_13)
