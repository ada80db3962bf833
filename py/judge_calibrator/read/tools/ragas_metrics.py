"""Patterns for the names of Ragas's own metrics."""

BY_JUDGE = (
    r"(?:faithful(?:ness|_rate)|relevance_rate|answer_(?:relevancy|correctness|accuracy)"
    r"|(?:llm_)?context_precision(?:_with(?:out)?_reference)?|summary_score|topic_adherence"
    r"|context_(?:recall|entity_recall|utilization|relevance|relevancy)|factual_correctness"
    r"|nv_(?:accuracy|context_relevance)|(?:nv_)?response_groundedness|agent_goal_accuracy"
    r"|noise_sensitivity(?:_(?:ir)?relevant)?|(?:domain_specific|instance(?:_specific)?)_rubrics"
    r"|rubrics_score_with(?:out)?_reference|llm_sql_equivalence_with_reference"
    r"|sql_semantic_equivalence|multi_modal_(?:faithfulness|relevance)|faithfulness_with_hhem"
    r")(?:\(mode=\w+\))?"
)
BY_CODE = (
    r"(?:(?:bleu|chrf|rouge|data_compare)_score|exact_match|string_present|non_llm_\w+|id_based_\w+"
    r"|(?:answer|semantic)_similarity|tool_call_(?:accuracy|f1)|quoted_spans_alignment"
    r")(?:\(mode=\w+\))?"
)
