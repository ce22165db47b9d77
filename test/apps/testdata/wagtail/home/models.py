from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page


class HomePage(Page):
    subpage_types = ["EventPage"]


class EventPage(Page):
    day = models.DateField()
    doors_open = models.DateTimeField(null=True, blank=True)
    body = RichTextField(blank=True)
    poster = models.ForeignKey("wagtailimages.Image", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    related_page = models.ForeignKey(Page, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")

    content_panels = Page.content_panels + ["day", "doors_open", "body", "poster", "related_page"]
