"""The Django admin, for site administrators only."""

from typing import Any

from django.contrib import admin
from django.contrib.admin import apps
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _


class AdminSite(admin.AdminSite):
    site_header = site_title = _("Wifaq administration")

    def has_permission(self, request: HttpRequest) -> bool:
        # Model permissions know nothing of projects, so staff status alone would show an annotator others' labels.
        return request.user.is_active and request.user.is_superuser

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        """Send people to the site's own sign-in page, which is throttled."""
        from django.contrib.auth.views import redirect_to_login

        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied(_("Only a site administrator can open this page."))
        return redirect_to_login(request.GET.get("next", "/admin/"))


class AdminConfig(apps.AdminConfig):
    default_site = "wifaq_site.admin_site.AdminSite"
