"""The groups of settings that each command takes, as flags, keywords or keys of a configuration file."""

from wsd_spark.methods import METHOD_SETTINGS, MethodChoice
from wsd_spark.settings.annotating import AnnotateSettings
from wsd_spark.settings.association import CountFileSettings, RankingSettings
from wsd_spark.settings.base import Settings
from wsd_spark.settings.changes import ChangeSettings, TrendSettings
from wsd_spark.settings.clustering import ClusteringSettings
from wsd_spark.settings.counting import CountSettings, TextSettings
from wsd_spark.settings.discrimination import (
    DiscriminationSettings,
    InduceMethodSettings,
    SplitSettings,
    VectorSettings,
    WordListSettings,
)
from wsd_spark.settings.embedding import EmbedSettings
from wsd_spark.settings.evaluation import EvaluationSettings
from wsd_spark.settings.induction import InductionSettings, TaggingSettings
from wsd_spark.settings.instances import InstanceSettings
from wsd_spark.settings.ngrams import NgramChoice
from wsd_spark.settings.operations import UpdateSettings, VacuumSettings, VerifySettings
from wsd_spark.settings.reading import IngestSettings
from wsd_spark.settings.running import SeedChoice, SetChoice, SparkSettings, StorageSettings
from wsd_spark.settings.targets import AddChoice, TargetSettings
from wsd_spark.settings.teaching import DivisionSettings, TeachSettings
from wsd_spark.settings.viewing import ConcordanceSettings, ExportSettings, ShowSettings

_Groups = tuple[type[Settings], ...]

# A store keeps these. An update may be given them again, but they must be the same.
KEPT_SETTINGS = (
    IngestSettings,
    CountSettings,
    EmbedSettings,
    TargetSettings,
    InductionSettings,
    TaggingSettings,
    SeedChoice,
)

_METHOD: _Groups = (MethodChoice, InductionSettings, SeedChoice, AnnotateSettings, *METHOD_SETTINGS)
_INDUCE: _Groups = (TargetSettings, *_METHOD, InduceMethodSettings)
_TAG: _Groups = (TaggingSettings, TrendSettings)
_WORDS: _Groups = (
    WordListSettings,
    SetChoice,
    MethodChoice,
    SeedChoice,
    ClusteringSettings,
    VectorSettings,
    TextSettings,
)

# The groups of each command are in the order of its help.
COMMANDS: dict[str, _Groups] = {
    "run": (*_INDUCE, CountSettings, IngestSettings, *_TAG, EmbedSettings, SparkSettings),
    "ingest": (IngestSettings, SparkSettings),
    "count": (SetChoice, CountSettings, NgramChoice, IngestSettings, SparkSettings),
    "embed": (SetChoice, EmbedSettings, SeedChoice, SparkSettings),
    "annotate": (AnnotateSettings, SparkSettings),
    "induce": (AddChoice, *_INDUCE, SetChoice, SparkSettings),
    "tag": (*_TAG, IngestSettings, SparkSettings),
    "report": (SparkSettings,),
    "update": (UpdateSettings, *KEPT_SETTINGS, SparkSettings),
    "show": (ShowSettings, SetChoice, StorageSettings),
    "concordance": (ConcordanceSettings, SetChoice, SparkSettings),
    "neighbours": (*_WORDS, InstanceSettings, StorageSettings),
    "changes": (ChangeSettings, StorageSettings),
    "curate": (TeachSettings, DivisionSettings, SparkSettings),
    "export": (ExportSettings, SetChoice, RankingSettings, SparkSettings),
    "export-model": (StorageSettings,),
    "path": (SetChoice, SparkSettings),
    "status": (StorageSettings,),
    "verify": (VerifySettings, SparkSettings),
    "rollback": (StorageSettings,),
    "vacuum": (VacuumSettings, StorageSettings),
    "discriminate": (
        SetChoice,
        SplitSettings,
        *_METHOD,
        InstanceSettings,
        TextSettings,
        DiscriminationSettings,
        SparkSettings,
    ),
    "cluster-words": (*_WORDS, InstanceSettings, StorageSettings),
    "evaluate": (EvaluationSettings, InstanceSettings, StorageSettings),
    "score": (CountFileSettings, StorageSettings),
}
