feeds:
