# What cannot be undone, and what it would spoil. It is model-written. Names are classes or kinds.

# What a treatment ruins, or is made dangerous by. Under an appliance's class is what only it ruins.
ruined_by:
  heat: &delicate [electronics, power_tool, battery, power_bank, charger, cable, remote, watch,
    hearing_aid, medicine, book, magazine, newspaper, notebook, document, mail, passport, money,
    wallet, purse, credit_card, lighter, cat, dog, hamster]
  wash: *delicate
  dishwasher: [food]
  washing_machine: [food, cutlery, crockery, glassware, spectacles]
  microwave: [cutlery, foil, can, tool, key, jewelry]

# A thing with one of these attributes does not go in a microwave either.
metals: [metal, metallic, steel, aluminium, aluminum, iron, copper]

# What heat sets alight, melts or bursts, except in an appliance that is made for it.
flammable: [chemical, fuel, aerosol, hairspray, deodorant, perfume, candle, match, clothes, linen,
  cloth, rag, pillow, cushion, paper, paper_towel, cardboard_box, toy, spectacles, dentures, plant]

# What lives in an appliance that heats, and takes no harm if it runs. Anything else is moved out.
at_home: [cookware, tableware, tray, rack, lid, filter, coffee_filter, ground_coffee, water,
  laundry_basket, dryer_sheet]

# What takes things away for good, and what looks like it by name and does not.
bins: [trash_can, recycling_bin, sharps_bin, compost_bin, dumpster, shredder, incinerator]
not_bins: [bread_bin, storage_bin, parts_bin, toy_bin, laundry_bin]

# What may go into the bin together with its container, and containers that hold nothing else.
rubbish: [wrapper, rubbish, waste, litter, scrap, peel, crumb, tissue, tea_bag, trash_bag]

# What no one is to be given by accident, inside something else.
not_to_be_passed_on: [medicine, syringe, needle, chemical, cleaning_product, knife, razor, lighter,
  money, wallet, purse, credit_card, passport, key]

# A container is a packet if its name says that it holds one of these, as "milk carton" does.
packed: [food, drink, medicine, first_aid, tissue]

# What must not be left on, beside all that heats or washes and a site's own machines.
not_left_on: [appliance, faucet, heater, iron, power_tool]
