from lookplangraph.cli import main

main()
