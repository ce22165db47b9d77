import os

from django.shortcuts import redirect
from wagtail import hooks
from wagtail.admin import messages


@hooks.register("before_publish_page")
def refuse(request, page):
    """Makes publishing fail while there is a file named refuse."""
    if os.path.exists("refuse"):
        messages.error(request, "The harbour master has closed the calendar.")
        return redirect("wagtailadmin_pages:edit", page.id)
    return None
