def page_parts():
    return {}


def prepare_for_files():
    pass


def work_ahead():
    pass


def respond(request, progress):
    """The request is Python code, which leaves its response in `answer`."""
    import numpy as np

    scope = {"np": np, "progress": progress}
    exec(request, scope)
    return str(scope["answer"])
