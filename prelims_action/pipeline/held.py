"""The lists that posts have now, wherever the site keeps them."""

from prelims_action.pipeline.changes import Changes, among_posts, store_changes
from prelims_action.pipeline.history import History
from prelims_action.pipeline.links import Links
from prelims_action.pipeline.ownership import owner
from prelims_action.pipeline.scan import Post
from prelims_action.pipeline.survey import Survey
from prelims_action.site.datafile import data_file, read_lists


class Held:
    def __init__(self, survey: Survey, diff: Changes | None = None) -> None:
        self._survey = survey
        from_store = store_changes(survey)
        self.changes = among_posts(diff, survey) if diff else from_store
        renamed = from_store.renamed | self.changes.renamed
        self.history, self.links = History(survey, renamed), Links(survey, renamed)
        #: None where the data file is damaged.
        self.data = read_lists(data_file(survey.config))

    def entries(self, post: Post) -> list[str] | None:
        if self._survey.output == "data":
            return (self.data or {}).get(post.source.language, {}).get(post.source.path)
        return post.current

    def incumbents(self, post: Post) -> list[str]:
        """The logical paths of the entries that have a claim to stay: ours, and made with this recipe."""
        survey, entries = self._survey, self.entries(post) or []
        stored = survey.recipes.stored(post.group)
        if survey.reembed or not stored or stored.id != post.recipe.id:
            return []
        if (
            survey.output != "data"
            and owner(entries, self.history.written(post.source.file, entries)) != "us"
        ):
            return []
        found = (self.links.find(entry, post.source.language) for entry in entries)
        return [entry.source.page if entry else "" for entry in found]
