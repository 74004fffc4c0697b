"""The entry point of action.yml and of the image: the Action, or with arguments the command line."""

import sys

if __name__ == "__main__":
    if sys.argv[1:]:
        from prelims_action.app.cli import main
    else:
        from prelims_action.app.action import main
    main()
