# The words of a spoken rule that a ban accounts for. Any other word, in the part of the sentence
# that forbids, might limit the rule, so the rule is refused. It is model-written.
# Words are compared by their stems.

# They forbid, or only hold the sentence together.
framing: >-
  a an the any all every my our your his her their its this that these those it them they s t d m
  ll re ve i we you me us robot and or nor of to is are be been being was were am do does did don
  doesn didn dont isn aren mustn shouldn can cannot could will won would must may should shall has
  have had need not no never ever nobody none nothing anything anyone anybody one things stop always
  please pls ok okay thanks just really rather prefer mind want like make sure let allow permit
  forbid forbidden prohibit ban strictly absolutely under circumstances whatever go going
  keep leave stay remain supposed meant for there again either both dare remember goes get left
  neither avoid u dinnae

# For each verb that a ban may have, the words that it accounts for.
verbs:
  pick_up: move shift lift pick up take taken carry grab remove put where exactly
  take_from: take taken remove out off from move in on
  put_on: put place set stack store rest on onto top belong down clear
  put_inside: put place set store in into inside belong empty out end up
  hand_over: give given hand over bring brought serve offer feed fed pass get eat drink more away from
  throw_away: throw thrown away out bin chuck toss discard dispose rid get
  open: open shut close
  close: open shut close
  turn_on: turn switch on off start run use
  turn_off: turn switch on off shut down run power
  heat: heat warm up reheat cook
  cool: cool chill down refrigerate
  wash: wash clean rinse
  goto: enter entry drive visit near in into inside out away through limits bounds clear avoid set foot come
# What a ban on all handling accounts for. It accounts for no single verb, which it would widen.
touching: touch use handle hands off alone mess fiddle meddle tamper with disturb limits bounds
