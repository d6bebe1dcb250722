"""The radar: a page that shows what the minds believe, intend and negotiate.

The daemon's thread builds frames (`frames`) and leaves them in a feed (`feeds`). The page's scripts (`page`)
fetch them from `web_app`, which `server` runs on another thread. So the brain never waits for a browser.
"""
