from prelims_action.app.cli import main

main()
