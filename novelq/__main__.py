from novelq.cli.main import main

main()
