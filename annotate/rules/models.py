from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.projects.models import Member, Project
from attribution.methods.rules import Rule
from attribution.methods.rules.rule import RULE_NAME_LENGTH


class ProjectRule(models.Model):
    """A rule that the project's runs of `rules` apply while it is switched on."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rules", db_index=False)
    name = models.CharField(max_length=RULE_NAME_LENGTH)
    definition = models.TextField(help_text="A `Rule`, as JSON.")
    revision = models.PositiveIntegerField(default=1, help_text="Rises with its definition.")
    on = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_rule_a_name")]

    def get_absolute_url(self) -> str:
        return reverse("rule", args=[self.project.slug, self.pk])

    @property
    def rule(self) -> Rule:
        return Rule.model_validate_json(self.definition)


class Sighting(models.Model):
    """Someone was shown the trial of one revision, and so may switch that revision on."""

    rule = models.ForeignKey(ProjectRule, models.CASCADE, related_name="sightings", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["rule", "member", "revision"], name="one_sighting")
        ]
