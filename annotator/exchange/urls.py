from django.urls import path

from annotator.exchange import api, delete_views, export_views, import_views, offered
from annotator.exchange.archive import views as archives

urlpatterns = [
    path("projects/<str:slug>/import/", import_views.choose_files, name="import"),
    path("projects/<str:slug>/import/<str:upload>/", import_views.check_and_start, name="import-preview"),
    path("projects/<str:slug>/export/", export_views.export_page, name="export"),
    path("projects/<str:slug>/prepared/<str:token>/<str:filename>", offered.prepared_file, name="prepared-file"),
    path("projects/<str:slug>/settings/delete/", delete_views.delete_project, name="delete-project"),
    path(
        "projects/<str:slug>/documents/<int:document_id>/delete/", delete_views.delete_document, name="delete-document"
    ),
    path("restore/", archives.restore_page, name="restore-project"),
    path("restore/kept/", archives.kept_archive, name="kept-archive"),
    path("api/projects/<str:slug>/import/", api.import_files, name="api-import"),
    path("api/projects/<str:slug>/export/", api.export, name="api-export"),
]
