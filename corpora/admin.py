from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import monkeypatch

from corpora.accounts.links import issue_reset_link
from corpora.members import set_roles, team_changed
from corpora.models import Member, Project, User
from corpora.projects.services import create_project

monkeypatch()  # lets the admin's classes take type arguments

admin.site.unregister(Group)  # roles belong to projects


@admin.register(User)
class PersonAdmin(UserAdmin[User]):
    list_display = ["username", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    fieldsets = [(None, {"fields": ["username", "password", "language", "is_active", "is_superuser"]})]
    actions = ["issue_reset_links"]

    @admin.action(description=_("Issue a password-reset link"))
    def issue_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            link = request.build_absolute_uri(issue_reset_link(user))
            messages.info(
                request, _("Give %(name)s this link. It works once, for a day: %(link)s") % {"name": user, "link": link}
            )

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser
        super().save_model(request, obj, form, change)
        if "is_active" in form.changed_data:
            for member in obj.members.select_related("project"):
                team_changed.send(Project, project=member.project)


class MemberInline(admin.TabularInline[Member, Project]):
    model = Member
    fields = ["name", "user", "is_annotator", "is_adjudicator", "is_manager"]
    can_delete = False  # a member's work must stay; untick the roles instead
    extra = 0


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin[Project]):
    list_display = ["name", "task", "created_at", "adjudication"]
    fields = ["name", "description", "adjudication"]
    readonly_fields = ["adjudication"]
    search_fields = ["name"]
    inlines = [MemberInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        return super().get_queryset(request).filter(hidden_since=None)

    @admin.display(description=_("Adjudication"))
    def adjudication(self, project: Project) -> str:
        if not project.pk:
            return ""
        return format_html('<a href="{}">{}</a>', reverse("adjudicate", args=[project.slug]), _("Open adjudication"))

    def has_delete_permission(self, request: HttpRequest, obj: Project | None = None) -> bool:
        return False  # the project's settings page does it, and keeps an archive first

    def save_model(self, request: HttpRequest, obj: Project, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            obj.pk = create_project(name=obj.name, description=obj.description, manager=None).pk
            obj.refresh_from_db()

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        for member in formset.save(commit=False):
            set_roles(member, member.roles)
