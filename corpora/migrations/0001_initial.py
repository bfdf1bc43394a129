import django.contrib.auth.models
import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('published', models.BooleanField(default=False)),
                ('touched_at', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='FailedSignIn',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('username', models.CharField(db_index=True, max_length=150)),
                ('at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120, verbose_name='name')),
                ('slug', models.SlugField(allow_unicode=True, max_length=140, unique=True)),
                ('description', models.TextField(blank=True, max_length=2000, verbose_name='description')),
                ('task', models.CharField(choices=[('both', 'Segment labels and expressions'), ('labels', 'Segment labels only'), ('expressions', 'Expressions only')], default='both', max_length=12, verbose_name='annotators give')),
                ('guidelines', models.TextField(blank=True, max_length=200000, verbose_name='guidelines')),
                ('analyzer', models.CharField(choices=[('simplemma', 'simplemma'), ('alkhalil', 'AlKhalil')], default='simplemma', max_length=12, verbose_name='lemmatiser')),
                ('sharing', models.CharField(choices=[('everyone', 'Everyone labels everything'), ('some', 'A fixed number of annotators for each document'), ('overlap', 'A shared percentage, with the rest split')], default='everyone', max_length=12, verbose_name='who labels what')),
                ('annotators_per_document', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1)], verbose_name='annotators for each document')),
                ('shared_percent', models.PositiveSmallIntegerField(default=20, validators=[django.core.validators.MaxValueValidator(100)], verbose_name='percentage that everyone labels')),
                ('hide_names', models.BooleanField(default=False, verbose_name="hide annotators' names in adjudication")),
                ('show_suggestions', models.BooleanField(default=False, verbose_name='show suggestions to annotators')),
                ('least_certain_first', models.BooleanField(default=False, verbose_name='offer the least certain segments first')),
                ('is_demo', models.BooleanField(default=False)),
                ('hidden_since', models.DateTimeField(blank=True, null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True, verbose_name='Date')),
            ],
            options={
                'verbose_name': 'project',
                'verbose_name_plural': 'projects',
                'ordering': ['name', 'id'],
            },
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('username', models.CharField(error_messages={'unique': 'Someone has that name already.'}, help_text='You sign in with it, and your team sees it.', max_length=150, unique=True, validators=[django.core.validators.RegexValidator('\\A[\\w\\u064b-\\u065f\\u0670@.+-]+( [\\w\\u064b-\\u065f\\u0670@.+-]+)*\\Z', 'A name may have letters, digits, single spaces and the signs @ . + - _')], verbose_name='User name')),
                ('language', models.CharField(blank=True, choices=[('en', 'English'), ('ar', 'العربية')], max_length=8, verbose_name='language')),
                ('theme', models.CharField(choices=[('system', 'As my device'), ('light', 'Light'), ('dark', 'Dark')], default='system', max_length=8, verbose_name='appearance')),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150, verbose_name='name')),
                ('is_annotator', models.BooleanField(default=False, verbose_name='Annotator')),
                ('is_adjudicator', models.BooleanField(default=False, verbose_name='Adjudicator')),
                ('is_manager', models.BooleanField(default=False, verbose_name='Manager')),
                ('cursor', models.BigIntegerField(default=0)),
                ('pending_batch', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpora.batch')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='members', to=settings.AUTH_USER_MODEL, verbose_name='User name')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='corpora.project')),
            ],
            options={
                'verbose_name': 'member',
                'verbose_name_plural': 'members',
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('purpose', models.CharField(choices=[('setup', 'Setup'), ('invite', 'Invite'), ('reset', 'Reset')], max_length=8)),
                ('expires_at', models.DateTimeField()),
                ('roles', models.JSONField(default=list)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('member', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpora.member')),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='corpora.project')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField()),
                ('task', models.CharField(max_length=200)),
                ('arguments', models.JSONField(default=dict)),
                ('language', models.CharField(max_length=8)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='waiting', max_length=10)),
                ('progress', models.FloatField(default=0)),
                ('cancel_requested', models.BooleanField(default=False)),
                ('interrupted', models.BooleanField(default=False)),
                ('heartbeat', models.DateTimeField(null=True)),
                ('notes', models.JSONField(default=list)),
                ('result_url', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='jobs', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='corpora.project')),
            ],
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('fingerprint', models.CharField(max_length=32)),
                ('text', models.TextField()),
                ('label', models.CharField(blank=True, max_length=8)),
                ('metadata', models.JSONField(default=dict)),
                ('training', models.BooleanField(default=False)),
                ('reviewed', models.BooleanField(default=False)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='corpora.batch')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='corpora.project')),
            ],
            options={
                'verbose_name': 'document',
                'verbose_name_plural': 'documents',
            },
        ),
        migrations.AddField(
            model_name='batch',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='corpora.project'),
        ),
        migrations.CreateModel(
            name='Segment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('start', models.IntegerField()),
                ('end', models.IntegerField()),
                ('position', models.GeneratedField(db_persist=True, expression=django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(models.F('document_id'), '*', models.Value(4194304)), '+', models.F('start')), output_field=models.BigIntegerField())),
                ('state', models.CharField(choices=[('live', 'Live'), ('training', 'Training'), ('skipped', 'Skipped'), ('retired', 'Retired')], default='live', max_length=8)),
                ('retired_at', models.DateTimeField(blank=True, null=True)),
                ('text', models.TextField()),
                ('folded', models.TextField()),
                ('batch', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='corpora.batch')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='segments', to='corpora.document')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='segments', to='corpora.project')),
            ],
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(models.F('project'), models.F('name'), name='one_member_per_name'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(models.F('project'), models.F('user'), name='one_member_per_user'),
        ),
        migrations.AddIndex(
            model_name='segment',
            index=models.Index(fields=['project', 'state', 'position', 'batch'], name='segment_order'),
        ),
    ]
