from hypothesis import given
from hypothesis import strategies as st

from prelims_action.embedding.batches import batches


@given(st.lists(st.integers(0, 50), max_size=40), st.integers(1, 8), st.integers(1, 100))
def test_each_text_is_in_one_batch_and_only_a_lone_text_is_over_a_limit(sizes, most_texts, most_bytes):
    made = list(batches(sizes, most_texts, most_bytes))
    assert sorted(n for batch in made for n in batch) == list(range(len(sizes)))
    for batch in made:
        assert 1 <= len(batch) <= most_texts
        assert len(batch) == 1 or sum(sizes[n] for n in batch) <= most_bytes
