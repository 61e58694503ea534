from whowrote.cli import main

raise SystemExit(main())
