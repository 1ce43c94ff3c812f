from backstory.management.commands import pin


class Command(pin.Command):
    help = "Unpin memories. They stay, and come up when they are relevant."
    pins = False
