# What the manual shows, and later releases must keep. A name or a flag may be added, and never taken
# away. After a change, run `python scripts/write_reference.py`.

# The names that a program may import, by module.
names:
  lookplangraph: Ability Action Agent Briefing Correction Depth Episode Event Feedback GraphWorld
    InputError Interrupted Kind LastingMemory LookPlanGraphError Node Observation Outcome PhotoWorld
    Pictures Planner Question Relation Result Robot RobotWorld Run Scene Seen Session SetupError
    Sighting Site State Status Stop Turn Verb load_robot load_scene save_scene
  lookplangraph.bench: ScoredEpisode Settings Summary Task Verdict compare_runs load_suite
    load_tasks read_episodes run_benchmark save_tasks validate_plan
  lookplangraph.models: Message Model Reply Request load_model
  lookplangraph.scene.goals: describe holds matching parse_goal share_met signed_facts
  lookplangraph.planners.goal: solve
  lookplangraph.language: NotUnderstoodError understand
  lookplangraph.environments.rendered: RenderedWorld
  lookplangraph.rendering.library: MeshLibrary

# Public classes that a program is handed, and need not import.
reached:
  - lookplangraph.memory:Memory
  - lookplangraph.scene.goals:Fact
  - lookplangraph.scene.goals:Term
  - lookplangraph.scene.simulator:Refusal
  - lookplangraph.episode:ActionRecord
  - lookplangraph.models.usage:Usage
  - lookplangraph.events:Questioned
  - lookplangraph.memory.safety_register:Alarm
  - lookplangraph.bench.scoring.summary:Scores
  - lookplangraph.bench.reporting.paired:Comparison

# Classes whose constructor is not public.
given: Interrupted Memory Run Turn

# The public members of the classes that also have members for the package's own use. A member is
# here if a page of the manual uses it, or if the last release had it.
members:
  Agent: run start
  Alarm: id text
  GraphWorld: history
  LastingMemory: recall episode save
  Memory: map scene seen handled missing
  MeshLibrary: credit
  PhotoWorld: ""
  RenderedWorld: unmodelled
  RobotWorld: history
  Scene: agent_at here holding user places assets people domain objects children contents ancestors
    root place_of site in_reach closed_around visible route origin copy put move gain remove
  Session: say questions answer stop carry_on offer busy queue turn cancel move_up undo alarms
    acknowledge listen close
  Site: recall episode
  State: OPEN CLOSED TURNED_ON TURNED_OFF HOT COLD CLEAN DIRTY LOCKED UNLOCKED
  Turn: id text state question events result
  Usage: lm_calls prompt_tokens completion_tokens vlm_calls vlm_tokens cached_calls
  Verb: GOTO PICK_UP PUT_ON PUT_INSIDE OPEN CLOSE TURN_ON TURN_OFF HAND_OVER DISCOVER WAIT DONE

# Every command, with every flag that its help shows.
commands:
  demo: --serve --host --port --planner --model --vision --base-url --max-steps --option
    --search-limit --no-cache --json --report
  run: --goal --dry-run --world --robot --photos --recording --memory --site --rule --confirm
    --skill-timeout --planner --model --vision --base-url --max-steps --option --search-limit
    --no-cache --json --report
  chat: --world --robot --photos --recording --memory --site --rule --confirm --skill-timeout
    --planner --model --vision --base-url --max-steps --option --search-limit --no-cache
  serve: --host --port --pace --world --robot --photos --recording --memory --site --rule --confirm
    --skill-timeout --planner --model --vision --base-url --max-steps --option --search-limit
    --no-cache
  mcp: --console --host --port --world --robot --photos --recording --memory --site --rule --confirm
    --skill-timeout --planner --model --vision --base-url --max-steps --option --search-limit
    --no-cache
  ros: --world --robot --photos --recording --memory --site --rule --confirm --skill-timeout
    --planner --model --vision --base-url --max-steps --option --search-limit --no-cache
  download: --site --model --vision
  look: --classes --depth --intrinsics --depth-scale --draw --vision --base-url --no-cache --json
  check: --site --json
  map: --output -o --floor --recording --inventory --scene --site --vision --base-url
  import: --output -o --labels --edges
  remembered: --memory --output -o --site --json
  kept: --memory --remove --restore --site --json
  history: ""
  robot check: --move --site --rule --skill-timeout
  robot serve: --host --port --site --skill-timeout
  robot record: --place --connects --asset --in --ahead --site
  bench: --out --export --gold-goals --tag --exclude-tag --base --sample --seed --archive --stale
    --photos --workers --ray --planner --model --vision --base-url --max-steps --option
    --search-limit --no-cache --json
  compare: --out --model --suite --method --planner --option --gold-goals --tag --exclude-tag --base
    --sample --seed --archive --stale --max-actions --budget --dry-run --workers --vision --base-url
    --no-cache
  versus: --json
  report: --out -o
  pddl: --goal --out --relevant-only --solve --optimal --seconds --site
  meshes install: ""
