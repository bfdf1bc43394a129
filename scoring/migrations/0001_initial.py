import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotator', '0001_initial'),
        ('corpora', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='LexiconVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('step', models.CharField(choices=[('default', 'Copied from the default lexicon'), ('empty', 'Started empty'), ('import', 'Imported'), ('copy', 'Copied from another lexicon'), ('restore', 'Restored an earlier version'), ('edit', 'Edited an entry'), ('operators', 'Edited an operator list'), ('duplicates', 'Duplicates'), ('contradicted', 'Entries that the annotations contradict'), ('unmarked', 'Entries that annotators leave unmarked'), ('translated', 'Words from a translated list'), ('wordnet', 'Synonyms from Arabic WordNet'), ('sentistrength', 'Words from SentiStrength'), ('expressions', 'Expressions that annotators marked'), ('lemmas', 'Lemmatise and merge'), ('review', 'Validate')], max_length=16)),
                ('detail', models.TextField(blank=True)),
                ('whole', models.BooleanField(default=False)),
                ('sizes', models.JSONField()),
                ('author', models.CharField(blank=True, max_length=150)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.CreateModel(
            name='LexiconContent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('json', models.TextField()),
                ('version', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='content', to='scoring.lexiconversion')),
            ],
        ),
        migrations.CreateModel(
            name='StoredLexicon',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120, verbose_name='name')),
                ('project_mark', models.CharField(max_length=140)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lexicons', to='corpora.project')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='lexiconversion',
            name='lexicon',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='scoring.storedlexicon'),
        ),
        migrations.CreateModel(
            name='LexiconValidation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('term', models.TextField()),
                ('class_code', models.CharField(max_length=16)),
                ('author', models.CharField(blank=True, max_length=150)),
                ('lexicon', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='validations', to='scoring.storedlexicon')),
            ],
        ),
        migrations.CreateModel(
            name='LexiconProposal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('step', models.CharField(choices=[('default', 'Copied from the default lexicon'), ('empty', 'Started empty'), ('import', 'Imported'), ('copy', 'Copied from another lexicon'), ('restore', 'Restored an earlier version'), ('edit', 'Edited an entry'), ('operators', 'Edited an operator list'), ('duplicates', 'Duplicates'), ('contradicted', 'Entries that the annotations contradict'), ('unmarked', 'Entries that annotators leave unmarked'), ('translated', 'Words from a translated list'), ('wordnet', 'Synonyms from Arabic WordNet'), ('sentistrength', 'Words from SentiStrength'), ('expressions', 'Expressions that annotators marked'), ('lemmas', 'Lemmatise and merge'), ('review', 'Validate')], max_length=16)),
                ('detail', models.TextField(blank=True)),
                ('json', models.TextField()),
                ('unticked', models.JSONField(default=list)),
                ('lexicon', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='proposals', to='scoring.storedlexicon')),
            ],
        ),
        migrations.CreateModel(
            name='TrainedModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('file', models.CharField(max_length=200)),
                ('settings', models.JSONField()),
                ('lexicon_name', models.TextField(blank=True)),
                ('author', models.CharField(blank=True, max_length=150)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('method', models.CharField(max_length=12)),
                ('examples', models.JSONField()),
                ('uploaded_as', models.TextField(blank=True)),
                ('gold', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotator.goldstandard')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trained_models', to='corpora.project')),
            ],
            options={
                'ordering': ['-number'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Experiment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('file', models.CharField(max_length=200)),
                ('settings', models.JSONField()),
                ('lexicon_name', models.TextField(blank=True)),
                ('author', models.CharField(blank=True, max_length=150)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('kind', models.CharField(choices=[('comparison', 'Comparison of methods'), ('skcm', 'The SKCM paper’s comparison'), ('rules', 'The lexicon paper’s experiments'), ('curve', 'Learning curve')], max_length=12)),
                ('methods', models.JSONField()),
                ('size', models.PositiveIntegerField()),
                ('labels_checksum', models.CharField(max_length=64)),
                ('results_checksum', models.CharField(max_length=64)),
                ('summary', models.JSONField(default=list)),
                ('keep_learned', models.BooleanField(default=False)),
                ('learned_left_out', models.PositiveIntegerField(default=0)),
                ('training_name', models.TextField(blank=True)),
                ('gold', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotator.goldstandard')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='experiments', to='corpora.project')),
                ('repeat_of', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='scoring.experiment')),
                ('training_gold', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotator.goldstandard')),
                ('lexicon_version', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='scoring.lexiconversion')),
            ],
            options={
                'ordering': ['-number'],
                'abstract': False,
                'constraints': [models.UniqueConstraint(models.F('project'), models.F('number'), name='one_experiment_per_number')],
            },
        ),
        migrations.AddConstraint(
            model_name='lexiconversion',
            constraint=models.UniqueConstraint(models.F('lexicon'), models.F('number'), name='one_lexicon_version_per_number'),
        ),
        migrations.AddConstraint(
            model_name='trainedmodel',
            constraint=models.UniqueConstraint(models.F('project'), models.F('number'), name='one_trainedmodel_per_number'),
        ),
    ]
