def ready_to_label(page):
    """Wait until the item on the workbench has been in view for long enough to take a label."""
    settled(page)
    page.wait_for_selector("[data-subject]:not([data-fresh])")


def settled(page):
    """Wait until the page has answered everything that it was sent, and faded back in."""
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    page.wait_for_selector("#app:not([aria-busy=true])", timeout=90_000)
