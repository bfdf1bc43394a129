from corpora.models import Project
from corpora.projects.guidelines import as_html
from tests.cast import make_user, signed_in


def test_whoever_creates_a_project_manages_it_and_any_name_gets_an_address(cast):
    for name in ("Films", "آراء القراء", "؟!"):
        answer = cast.client(cast.outsider).post("/new/", {"name": name, "task": "both"}, follow=True)
        assert answer.context["access"].manages
    assert set(Project.objects.values_list("slug", flat=True)) == {"films", "films-2", "آراء-القراء", "project"}


def test_markup_in_guidelines_stays_text():
    html = as_html("# T\n<script>x</script> [a](javascript:x) **b**\n\n|a|\n|-:|\n|b|")
    assert "&lt;script&gt;" in html
    assert "<strong>b</strong>" in html
    assert "href" not in html
    assert "style" not in html


def test_edited_guidelines_reach_the_workbench(cast):
    cast.client(cast.manager).post(cast.url("guidelines/edit/"), {"guidelines": "السخرية *سلبية*"})
    assert "السخرية <em>سلبية</em>" in cast.client(cast.first).get(cast.url("annotate/")).text


def test_the_admin_creates_a_project_with_a_member(cast):
    admin = signed_in(make_user("admin", is_superuser=True, is_staff=True))
    member = {"members-0-name": "first", "members-0-user": cast.first.pk, "members-0-is_annotator": "on"}
    admin.post(
        "/admin/corpora/project/add/", {"name": "Books", "members-TOTAL_FORMS": 1, "members-INITIAL_FORMS": 0, **member}
    )
    assert cast.client(cast.first).get("/projects/books/annotate/").status_code == 200
