"""A small model of bomb rounds on an atlas. With no physics or aiming, it proves nothing about real play."""
