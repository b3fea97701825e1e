# Model-written.
# A pottery studio.
format: 1
agent: {at: kitchenette}
user: {at: wedging_table}
places:
  - {id: studio, connects: [glaze_room, kiln_room, clay_store, shop, kitchenette]}
  - {id: glaze_room}
  - {id: kiln_room}
  - {id: clay_store}
  - {id: shop}
  - {id: kitchenette}
assets:
  - {id: wedging_table, place: studio, can: [support]}
  - {id: pottery_wheel_1, place: studio, can: [support, switch], states: [turned_on]}
  - {id: pottery_wheel_2, place: studio, can: [support, switch], states: [turned_off]}
  - {id: drying_shelf, place: studio, can: [support]}
  - {id: tool_drawer, place: studio, can: [contain, open], states: [closed]}
  - {id: sink, place: studio, can: [contain]}
  - {id: damp_cupboard, place: studio, can: [contain, open], states: [open]}
  - {id: glazing_bench, place: glaze_room, can: [support]}
  - {id: glaze_cabinet, place: glaze_room, can: [contain, open], states: [closed]}
  - {id: kiln, place: kiln_room, can: [contain, open, switch, heat], states: [closed, turned_off]}
  - {id: kiln_trolley, place: kiln_room, can: [support]}
  - {id: extractor_fan, place: kiln_room, can: [switch], states: [turned_off]}
  - {id: pallet, place: clay_store, can: [support]}
  - {id: reclaim_bin, place: clay_store, can: [contain]}
  - {id: display_shelf, place: shop, can: [support]}
  - {id: shop_counter, place: shop, can: [support]}
  - {id: spotlight, place: shop, can: [switch], states: [turned_off]}
  - {id: microwave, place: kitchenette, can: [contain, open, switch, heat], states: [closed, turned_off]}
  - {id: washing_machine, place: kitchenette, can: [contain, open, switch, wash], states: [closed, turned_off]}
  - {id: rubbish_bin, place: kitchenette, can: [contain]}
objects:
  - {id: clay_bag_1, ontop: pallet, attributes: [stoneware, 10 kg]}
  - {id: clay_bag_2, ontop: pallet, attributes: [porcelain, 5 kg]}
  - {id: clay_scraps, ontop: pottery_wheel_2}
  - {id: bowl_1, ontop: drying_shelf, can: [contain], attributes: [Yuki]}
  - {id: bowl_2, ontop: glazing_bench, can: [contain], attributes: [Martin]}
  - {id: vase_1, ontop: kiln_trolley, can: [contain], attributes: [tall, blue]}
  - {id: vase_2, ontop: display_shelf, can: [contain], attributes: [small, green]}
  - {id: teapot, ontop: drying_shelf, can: [contain]}
  - {id: jug, ontop: kiln_trolley, can: [contain], attributes: [cracked]}
  - {id: clay_dinosaur, ontop: wedging_table, attributes: [Alfie]}
  - {id: tile_1, ontop: glazing_bench}
  - {id: tile_2, ontop: glazing_bench}
  - {id: tile_3, ontop: glazing_bench}
  - {id: tile_4, ontop: glazing_bench}
  - {id: glaze_jar_1, inside: glaze_cabinet, attributes: [celadon]}
  - {id: glaze_jar_2, ontop: glazing_bench, attributes: [tenmoku]}
  - {id: glaze_jar_3, inside: glaze_cabinet, attributes: [clear]}
  - {id: brush_1, ontop: glazing_bench, states: [dirty], attributes: [wide]}
  - {id: brush_2, inside: tool_drawer, states: [clean], attributes: [fine]}
  - {id: sponge, inside: sink}
  - {id: cutting_wire, inside: tool_drawer}
  - {id: rolling_pin, ontop: drying_shelf}
  - {id: trimming_tool, ontop: pottery_wheel_2}
  - {id: callipers, inside: tool_drawer}
  - {id: scales, ontop: glazing_bench}
  - {id: apron_1, ontop: pallet, states: [dirty], attributes: [denim]}
  - {id: apron_2, ontop: shop_counter, states: [clean], attributes: [striped]}
  - {id: dust_mask, inside: glaze_cabinet}
  - {id: kiln_gloves, ontop: kiln_trolley}
  - {id: bubble_wrap, ontop: pallet}
  - {id: gift_box, ontop: shop_counter, can: [contain, open], states: [open]}
  - {id: coffee, ontop: wedging_table, states: [cold]}
  - {id: radio, ontop: drying_shelf, can: [switch], states: [turned_on]}
