"""Getting Django and the database ready, for the commands that need them."""

import os


def load_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "wifaq_site.settings"  # never another project's, from the user's shell
    django.setup()


def open_database() -> None:
    """Create or migrate it if need be."""
    load_django()
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False)
