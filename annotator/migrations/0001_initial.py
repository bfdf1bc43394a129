import annotator.models.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpora', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Example',
            fields=[
                ('segment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='example', serialize=False, to='corpora.segment')),
                ('text', models.TextField()),
                ('polarity', models.CharField(blank=True, max_length=8, null=True)),
                ('expressions', annotator.models.fields.ExpressionsField(blank=True, null=True)),
                ('comment', models.TextField(blank=True)),
                ('shown', models.BooleanField(default=True)),
                ('added_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Standing',
            fields=[
                ('segment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='standing', serialize=False, to='corpora.segment')),
                ('status', models.CharField(choices=[('unlabelled', 'Unlabelled'), ('single', 'Labelled once'), ('agreed', 'Agreed'), ('disputed', 'To adjudicate'), ('decided', 'Decided'), ('stale', 'Needs a new look'), ('excluded', 'Excluded')], max_length=10, verbose_name='status')),
                ('polarity', models.CharField(blank=True, max_length=8, null=True)),
                ('labels', models.PositiveSmallIntegerField()),
                ('markings', models.PositiveSmallIntegerField()),
                ('labels_differ', models.BooleanField()),
                ('expressions_differ', models.BooleanField()),
                ('unsure', models.BooleanField(verbose_name='unsure')),
            ],
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('segment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='suggestion', serialize=False, to='corpora.segment')),
                ('polarity', models.CharField(blank=True, max_length=8, null=True)),
                ('expressions', annotator.models.fields.ExpressionsField(blank=True, null=True)),
                ('rank', models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='Annotation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('polarity', models.CharField(blank=True, max_length=8, null=True)),
                ('expressions', annotator.models.fields.ExpressionsField(blank=True, null=True)),
                ('unsure', models.BooleanField(default=False)),
                ('note', models.TextField(blank=True)),
                ('version', models.PositiveIntegerField(default=1)),
                ('saved_at', models.DateTimeField()),
                ('saw_others', models.BooleanField(default=False)),
                ('suggested', models.BooleanField(default=False)),
                ('started_at', models.DateTimeField()),
                ('seconds', models.FloatField(default=0)),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='corpora.member')),
                ('segment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='corpora.segment')),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='corpora.document')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='corpora.member')),
            ],
        ),
        migrations.CreateModel(
            name='BulkDecision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('description', models.TextField()),
                ('count', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpora.member')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bulk_decisions', to='corpora.project')),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('segment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='decision', serialize=False, to='corpora.segment')),
                ('polarity', models.CharField(blank=True, choices=[('positive', 'Positive'), ('negative', 'Negative'), ('neutral', 'Neutral')], max_length=8, null=True, verbose_name='label')),
                ('expressions', annotator.models.fields.ExpressionsField(blank=True, null=True)),
                ('excluded', models.BooleanField(default=False, verbose_name='excluded')),
                ('reason', models.TextField(blank=True, verbose_name='reason')),
                ('version', models.PositiveIntegerField(default=1)),
                ('seen', models.JSONField(default=dict)),
                ('referred', models.BooleanField(default=False)),
                ('decided_at', models.DateTimeField(verbose_name='decided at')),
                ('bulk', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='decisions', to='annotator.bulkdecision', verbose_name='In bulk')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='corpora.member', verbose_name='adjudicator')),
            ],
            options={
                'verbose_name': 'decision',
                'verbose_name_plural': 'decisions',
            },
        ),
        migrations.CreateModel(
            name='GoldStandard',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('rule', models.CharField(choices=[('paper', "The paper's rule"), ('agreed', 'Agreed segments only'), ('three-class', 'Three classes'), ('imported', 'Imported labels')], max_length=12)),
                ('file', models.CharField(max_length=200)),
                ('checksum', models.CharField(max_length=64)),
                ('size', models.PositiveIntegerField()),
                ('counts', models.JSONField()),
                ('details', models.JSONField(default=dict)),
                ('frozen_by', models.CharField(blank=True, max_length=150)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='gold_standards', to='corpora.project')),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('polarity', models.CharField(blank=True, max_length=8, null=True)),
                ('expressions', annotator.models.fields.ExpressionsField(blank=True, null=True)),
                ('unsure', models.BooleanField(default=False)),
                ('note', models.TextField(blank=True)),
                ('version', models.PositiveIntegerField(default=1)),
                ('saved_at', models.DateTimeField()),
                ('saw_others', models.BooleanField(default=False)),
                ('suggested', models.BooleanField(default=False)),
                ('annotation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='annotator.annotation')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('closed_at', models.DateTimeField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='corpora.project')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Disagreement',
            fields=[
            ],
            options={
                'verbose_name': 'disagreement',
                'verbose_name_plural': 'disagreements',
                'proxy': True,
                'indexes': [],
                'constraints': [],
            },
            bases=('annotator.standing',),
        ),
        migrations.AddIndex(
            model_name='annotation',
            index=models.Index(fields=['member', 'saved_at'], name='latest_work'),
        ),
        migrations.AddIndex(
            model_name='annotation',
            index=models.Index(condition=models.Q(('suggested', True), ('saw_others', True), _connector='OR'), fields=['member'], name='influenced_work'),
        ),
        migrations.AddConstraint(
            model_name='annotation',
            constraint=models.UniqueConstraint(models.F('segment'), models.F('member'), name='one_annotation_each'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(models.F('member'), models.F('document'), name='assigned_once'),
        ),
        migrations.AddConstraint(
            model_name='goldstandard',
            constraint=models.UniqueConstraint(models.F('project'), models.F('number'), name='one_gold_per_number'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(models.F('project'), models.F('number'), name='one_round_per_number'),
        ),
    ]
