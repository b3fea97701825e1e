# What the manual shows, and later releases must keep. A name or a flag may be added, and never taken
# away. After a change, run `python scripts/write_reference.py`.
names:
  lookplangraph: Action Agent Briefing Depth Episode Event Feedback GraphWorld InputError Interrupted
    LastingMemory LookPlanGraphError Node Observation Outcome PhotoWorld Pictures Planner Question
    Result Robot RobotWorld Run Scene Seen SetupError Sighting Status Stop load_robot load_scene
    save_scene Session Site Turn
  lookplangraph.bench: ScoredEpisode Settings Summary Task Verdict compare_runs load_suite
    load_tasks read_episodes run_benchmark save_tasks validate_plan
  lookplangraph.models: Message Model Reply Request load_model
  lookplangraph.scene.goals: describe holds parse_goal share_met
  lookplangraph.planners.goal: solve
  lookplangraph.language: NotUnderstoodError understand
  lookplangraph.environments.rendered: RenderedWorld
# Public classes that a program is handed, and need not import.
reached:
  - lookplangraph.memory:Memory
  - lookplangraph.scene.simulator:Refusal
# Classes whose constructor is not public.
given: Interrupted Memory Run Turn
# The public members of the classes that also have members for the package's own use.
members:
  Agent: run start
  GraphWorld: history
  LastingMemory: recall episode save
  Memory: map scene seen handled missing
  PhotoWorld: ""
  RenderedWorld: unmodelled
  RobotWorld: history
  Scene: agent_at here holding user places domain objects children contents ancestors root
    place_of site in_reach closed_around visible route origin copy put move gain remove
  Session: say questions answer stop carry_on queue turn cancel move_up undo alarms acknowledge
    listen close
  Site: recall episode
  Turn: id text state question events result
commands:
  demo: --planner --model --vision --base-url --no-cache --json --report --serve --host
    --port --search-limit
  run: --recording --world --photos --goal --robot --memory --rule --dry-run --confirm --skill-timeout --planner
    --model --vision --base-url --max-steps --option --no-cache --json --report --site
    --search-limit
  chat: --photos --recording
    --world --robot --memory --rule --confirm --skill-timeout --planner --model --vision
    --base-url --max-steps --option --no-cache --site --search-limit
  serve: --photos --recording
    --host --port --pace --world --robot --memory --site --rule --confirm --skill-timeout
    --planner --model --vision --base-url --max-steps --option --search-limit --no-cache
  mcp: --console --host --port --world --robot --memory --site --rule --confirm --skill-timeout
    --planner --model --vision --base-url --max-steps --option --search-limit --no-cache
  bench: --exclude-tag --base
    --out --export --gold-goals --tag --sample --seed --stale --photos --archive --workers
    --ray --planner --model --vision --base-url --max-steps --option --no-cache --json
  compare: --exclude-tag --base
    --out --model --suite --method --tag --sample --seed --stale --max-actions --budget
    --planner --option --gold-goals --dry-run --archive --workers --vision --base-url --no-cache
  versus: --json
  report: --out -o
  download: --site --model --vision
  look: --classes --depth --intrinsics --depth-scale --draw --vision --base-url --no-cache --json
  check: --json --site
  remembered: --memory --output -o --site --json
  map: --output -o --floor --recording --inventory --scene --site --vision --base-url
  kept: --memory --remove --restore --site --json
  history: ""
  download: --model --site --vision
  import: --output -o --labels --edges
  pddl: --site --goal --out --relevant-only --solve --optimal --seconds
  robot check: --move --rule --skill-timeout --site
  robot serve: --host --port --skill-timeout --site
  robot record: --place --connects --asset --in --ahead --site
  ros: --world --robot --memory --site --rule --confirm --skill-timeout --planner --model --vision
    --base-url --max-steps --option --search-limit --no-cache
  meshes install: ""
