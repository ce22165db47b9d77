"""Makes the database, with an editor, an image and 123 events."""

import datetime
import sys

import django
from django.core.management import call_command

django.setup()
call_command("makemigrations", "home", verbosity=0)
call_command("migrate", verbosity=0)

from django.contrib.auth.models import User
from django.core.files.images import ImageFile
from django.db import transaction
from home.models import EventPage, HomePage
from wagtail.images.models import Image

with transaction.atomic(), open("lighthouse.png", "rb") as picture:
    User.objects.create_superuser("ann", "ann@example.test", sys.argv[1])
    Image.objects.create(title="Lighthouse", file=ImageFile(picture))
    home = HomePage.objects.get()
    for n in range(1, 124):
        home.add_child(instance=EventPage(title=f"Race {n:03}", day=datetime.date(2030, 1, 1)))
