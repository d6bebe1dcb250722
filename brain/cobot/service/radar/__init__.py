"""The radar: a page that shows what the minds believe, intend and negotiate.

The tick's thread draws `frames` and leaves them in a feed (`feeds`). The `page` fetches them from `web`, on
another thread, so the brain never sends to a browser or waits for one.
"""
