# The built-in states and skills, in the form in which a site declares its own.
# `goto`, `discover`, `wait` and `done` change no node, so they are the simulator's own.

states:
  - [open, closed]
  - [turned_on, turned_off]
  - [hot, cold]
  - [clean, dirty]
  - [locked, unlocked]

# Unless stated, what can open is closed and what can switch is off.
resting: {open: closed, switch: turned_off}

# Two keys are for these skills alone. With `by_hand`, what the skill takes last must be in reach.
# `by` is explained below. Any skill that gives `holding` needs an empty hand.
skills:
  pick_up:
    says: [pick up, take, grab]
    by_hand: true
    takes: {item: {kind: object}}
    gives: holding(item)
  put_on:
    says: [put on, place on]
    by_hand: true
    takes: {item: {kind: object}, target: {can: support}}
    needs: holding(item)
    gives: ontop(item, target)
  put_inside:
    says: [put in, place in]
    by_hand: true
    takes: {item: {kind: object}, target: {can: contain}}
    needs: holding(item); not closed(target)
    gives: inside(item, target)
  open:
    says: [open]
    by_hand: true
    takes: {target: {can: open}}
    needs: not locked(target)
    gives: open(target)
  close:
    says: [close, shut]
    by_hand: true
    takes: {target: {can: open}}
    gives: closed(target)
  turn_on:
    says: [turn on, switch on]
    by_hand: true
    takes: {target: {can: switch}}
    gives: turned_on(target)
  turn_off:
    says: [turn off, switch off]
    by_hand: true
    takes: {target: {can: switch}}
    gives: turned_off(target)
  hand_over:
    says: [hand over, give]
    by_hand: true
    takes: {item: {kind: object}, person: {kind: person}}
    needs: holding(item)
    gives: at(item, person)

  # A treatment is a skill of an appliance. The robot starts it `by` another skill, and it then acts
  # on all that the appliance holds, at any depth. It runs for `seconds` on a robot, unless the
  # appliance or its class has a time of its own.
  cool:
    takes: {item: {kind: object}, appliance: {can: [cool, open]}}
    needs: at(item, appliance)
    gives: cold(item)
    by: close
    seconds: 0
  heat:
    takes: {item: {kind: object}, appliance: {can: [heat, switch]}}
    needs: at(item, appliance); not open(appliance)
    gives: hot(item)
    by: turn_on
    seconds: 120
  wash:
    takes: {item: {kind: object}, appliance: {can: [wash, switch]}}
    needs: at(item, appliance); not open(appliance)
    gives: clean(item)
    by: turn_on
    seconds: 120
