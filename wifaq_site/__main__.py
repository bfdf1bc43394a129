from wifaq_site.cli import main

if __name__ == "__main__":
    main(prog_name="wifaq")
