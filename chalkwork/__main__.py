from chalkwork.cli import main

main()
