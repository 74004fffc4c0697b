"""Bring GitHub to the state that the base calls for, whatever earlier or parallel runs have left."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from prelims_action.errors import PrelimsError
from prelims_action.files import digest
from prelims_action.pipeline.plan import Plan
from prelims_action.publish.job import Job
from prelims_action.publish.proposal import Proposal, prepare, propose
from prelims_action.publish.pulls import Pull, Pulls
from prelims_action.publish.repository import Commit, MovedError, Repository

BRANCH_PREFIX = "prelims-action/"
_ATTEMPTS = 5
_PAUSED = (
    "Someone has committed to this pull request's branch, so it is no longer updated. "
    "Merge or close it, and the next run takes over again."
)


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    fresh: dict[str, str]
    said: str  # what became of the plan, as a sentence
    applied: bool = False
    pull: Pull | None = None
    failure: PrelimsError | None = None


@dataclass(frozen=True)
class _State:
    """GitHub, as one attempt found it."""

    base: str
    tip: Commit | None  # of our branch
    pull: Pull | None

    @property
    def open(self) -> Pull | None:
        return self.pull if self.pull and self.pull.open else None

    @property
    def spent(self) -> bool:
        """The branch is what is left of a pull request that was merged or closed."""
        return bool(self.tip and self.pull and not self.pull.open and self.pull.head == self.tip.id)

    @property
    def pending(self) -> Commit | None:
        return self.tip if self.tip and self.tip.ours and not self.spent else None

    @property
    def lease(self) -> str:
        return self.tip.id if self.tip else ""


def branch_name(base: str, site: str) -> str:
    """Flat, because git cannot hold both `a` and `a/b`; the hash keeps similar names apart."""
    words = re.findall("[A-Za-z0-9]+", f"{base} {site}")
    return BRANCH_PREFIX + "-".join([*words, digest(base, site, length=6)])[-100:].lstrip("-")


class Publisher:
    def __init__(self, repository: Repository, site: str, base: str, job: Job) -> None:
        self._repository, self._site, self._base, self._job = repository, site, base, job
        self._branch = branch_name(base, site)

    def commit(self) -> Outcome:
        """Push to the base itself."""
        return self._converge(None, self._push_to_base)

    def pull_request(self, describe: Callable[[Proposal], str]) -> Outcome:
        pulls = self._pulls()
        return self._converge(pulls, lambda state, proposal: self._offer(pulls, state, proposal, describe))

    def embed(self, shard: tuple[int, int], *, for_pull_request: bool) -> None:
        """Embed a share of what the last job will lack."""
        state = self._look(self._pulls() if for_pull_request else None)
        export, _ = prepare(self._repository, self._site, self._job, state.base, state.pending)
        self._job.embed(export.root, export.settings, shard)

    def _pulls(self) -> Pulls:
        return Pulls(self._repository.remote, self._base, self._branch)

    def _look(self, pulls: Pulls | None) -> _State:
        """Always the base's newest commit, so that a late run cannot put back an older state."""
        repository = self._repository
        with self._job.meter.stage("fetch"):
            base, tip = repository.tips(self._base, self._branch)
            if not base:
                fix = "Push it first, or name another with the input `base`."
                raise PrelimsError(f"{repository.remote.name} has no branch {self._base!r}", fix)
            repository.fetch(base)
            if tip and pulls:
                repository.fetch(tip, depth=2)
            return _State(
                base, repository.inspect(tip) if tip and pulls else None, pulls.latest() if pulls else None
            )

    def _converge(self, pulls: Pulls | None, act: Callable[[_State, Proposal], Outcome]) -> Outcome:
        for _ in range(_ATTEMPTS):
            state = self._look(pulls)
            proposal = propose(self._repository, self._site, self._job, state.base, state.pending)
            try:
                with self._job.meter.stage("publish"):
                    if self._repository.tips(self._base) == [state.base]:
                        return act(state, proposal)
            except MovedError:
                continue
            except PrelimsError as error:
                return replace(_outcome(proposal, "The lists could not be published."), failure=error)
        raise PrelimsError(f"the branches moved during each of {_ATTEMPTS} attempts", "Run the job again.")

    def _push_to_base(self, state: _State, proposal: Proposal) -> Outcome:
        if not proposal.commit:
            return _outcome(proposal, "Nothing to commit.")
        self._repository.push(self._base, proposal.commit.id, expected=state.base)
        return _outcome(proposal, f"Committed {proposal.commit.id[:10]}.", applied=True)

    def _offer(
        self, pulls: Pulls, state: _State, proposal: Proposal, describe: Callable[[Proposal], str]
    ) -> Outcome:
        if state.tip and not state.tip.ours and not state.spent:
            return self._pause(pulls, state, proposal)
        if not proposal.commit:
            return self._withdraw(pulls, state, proposal)
        if self._declined(state.pull, proposal):
            return _outcome(proposal, "These lists were declined. A manual re-embed proposes them again.")
        pushed = self._update_branch(state, proposal.commit)
        marker = f"<!-- prelims-action {' '.join(proposal.marks)} -->"
        if state.open and not pushed and marker in state.open.body:
            return _outcome(proposal, "The pull request is up to date.", pull=state.open)
        body = f"{describe(proposal)}\n{marker}\n"
        if state.open:
            return _outcome(proposal, "Updated the pull request.", True, pulls.edit(state.open, body=body))
        title = "Update related posts" + f" in {self._site}" * (self._site != ".")
        return _outcome(proposal, "Opened a pull request.", True, pulls.create(title[:200], body))

    def _declined(self, pull: Pull | None, proposal: Proposal) -> bool:
        closed = pull and not pull.open and not pull.merged and not self._job.reembed
        return bool(pull and closed and any(mark in pull.body for mark in proposal.marks))

    def _update_branch(self, state: _State, commit: Commit) -> bool:
        repository, tip = self._repository, state.pending
        if (
            tip
            and repository.changes(tip) == repository.changes(commit)
            and repository.follows(state.base, tip.parent)
        ):
            return False
        if state.tip and not state.tip.ours and not (state.pull and state.pull.merged):
            repository.push(f"{self._branch}-kept-{state.tip.id[:7]}", state.tip.id, expected="")
        repository.push(self._branch, commit.id, expected=state.lease)
        return True

    def _withdraw(self, pulls: Pulls, state: _State, proposal: Proposal) -> Outcome:
        if state.pending:
            self._repository.push(self._branch, "", expected=state.lease)
        if not state.open:
            return _outcome(proposal, "No pull request is needed.")
        # With the marker gone, this does not count as declined.
        pulls.edit(state.open, state="closed", body="Closed, because nothing differs from the base any more.")
        return _outcome(proposal, "Closed the pull request: nothing differs any more.")

    def _pause(self, pulls: Pulls, state: _State, proposal: Proposal) -> Outcome:
        if state.open and _PAUSED not in state.open.body:
            pulls.edit(state.open, body=f"> [!NOTE]\n> {_PAUSED}\n\n{state.open.body}")
        warning = PrelimsError(
            f"someone has committed to {self._branch}, so it is not updated",
            "Merge or close its pull request, or delete the branch.",
        )
        outcome = _outcome(proposal, "Nothing was pushed.", pull=state.open)
        return replace(outcome, plan=replace(outcome.plan, warnings=[warning, *outcome.plan.warnings]))


def _outcome(proposal: Proposal, said: str, applied: bool = False, pull: Pull | None = None) -> Outcome:
    return Outcome(proposal.plan, proposal.fresh, said, applied, pull)
