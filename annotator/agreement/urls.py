from django.urls import include, path

from annotator.agreement import api, views

pages = [
    path("", views.labels, name="agreement"),
    path("expressions/", views.expressions, name="agreement-expressions"),
    path("breakdowns/", views.breakdowns, name="agreement-breakdowns"),
    path("rounds/", views.rounds, name="agreement-rounds"),
    path("rounds/change/", views.change_round, name="change-round"),
    path("report/", views.make_report, name="agreement-report"),
]
urlpatterns = [
    path("projects/<str:slug>/agreement/", include(pages)),
    path("api/projects/<str:slug>/agreement/", api.agreement, name="api-agreement"),
]
