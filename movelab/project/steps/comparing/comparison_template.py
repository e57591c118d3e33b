"""The Jinja template of the agreement report."""

BODY = """
{% macro interval(estimate) -%}
{{ score(estimate.value) }}
{%- if estimate.low == estimate.low %}
 <small>({{ score(estimate.low) }} to {{ score(estimate.high) }})</small>{% endif %}
{%- endmacro %}
{% macro listed(title, names) %}
{% if names %}<details><summary>{{ title }} ({{ names | length }})</summary>
<ul class="notes">{% for name in names[:1000] %}<li>{{ name }}</li>{% endfor %}</ul></details>
{% endif %}
{% endmacro %}
{% set first, second = c.annotators %}
{% set labels = c.used_labels %}
{{ summary([first ~ " and " ~ second, "track “" ~ c.track ~ "”"], c.summary(), c.notes) }}
{{ listed("Rows of the colleague's that could not be used", c.problems) }}
{% call(row) table(sets, "Labels", "Recordings", "Segments", "Same frames", "Kappa", "F1") %}
{% set name, count, one = row %}
{{ cells(name | capitalize, [
  count, whole(one.segments[0]) ~ " and " ~ whole(one.segments[1]),
  score(one.same_frames), interval(one.kappa), interval(one.f1)
]) }}
{% endcall %}
<p class="soft">In brackets are the 95% intervals.
{% if c.with_accepted %}The rest of this page leaves out accepted suggestions.{% endif %}</p>

{% if labels %}
<h2>Each label</h2>
{% call(row) table(labels, "Label", first, second, "Matched", "Kappa", "F1") %}
{% set name, (ones, others, matched, f1, kappa) = row %}
{{ cells(name, [whole(ones), whole(others), whole(matched), interval(kappa), interval(f1)]) }}
{% endcall %}
{% endif %}

{% if "confusion" in images %}
<h2>Confusion matrix</h2>
<p>Each cell counts frames. The row is the label by {{ first }}, and the column the label by
{{ second }}.{% if labels | length >= 40 %} The 40 longest classes are drawn.{% endif %}</p>
<img class="matrix" alt="Confusion matrix" src="{{ images.confusion }}">
{% endif %}

<h2>Borders</h2>
{% if "borders" in images %}
<p>These are the borders of matching segments. A positive difference means that {{ second }} put
the border later than {{ first }}.</p>
{% call(name) table(["start"] if c.of_events else c.by_hand.borders, "", "Borders", "Mean (ms)",
  "SD (ms)", "Median size (ms)", "Share within %g ms" % c.tolerance_ms) %}
{% set count, mean, deviation, size, within = c.by_hand.borders[name] %}
{{ cells("Events" if c.of_events else name | capitalize,
  [whole(count), whole(mean), whole(deviation), whole(size), interval(within)]) }}
{% endcall %}
<img alt="Differences of the borders" src="{{ images.borders }}">
{% else %}
<p>No matching segments have a border that an annotator placed.</p>
{% endif %}
{% set automatic = 2 * c.by_hand.matches.labels | length - c.by_hand.borders.both.borders %}
{% if automatic and not c.of_events %}
<p class="soft">{{ counted(automatic, "border") }} that both left where the
segmentation put them are not counted here.</p>{% endif %}

<h2>The recordings that were compared</h2>
<p>Kappa and F1 are for labels chosen by hand. The counts are of all labels.</p>
{% call(row) table(recordings,
  "Recording", "Person", first, second, "Disagreements", "Kappa", "F1") %}
{{ cells(row[0], row[1:-2] + (score(row[-2]), score(row[-1]))) }}
{% endcall %}
{{ listed("Not compared: labelled only by " ~ first, c.only_first) }}
{{ listed("Not compared: labelled only by " ~ second, c.only_second) }}

<h2>Methods</h2>
<dl>
<dt>Kappa</dt><dd>Cohen's kappa over all frames of the compared recordings. Time without a label is
a class of its own, which includes the marks “(none of these)” and “(unsure)”. A label's kappa is
for that label against all other frames.</dd>
<dt>F1</dt><dd>Two segments match if they have the same label, and share at least half of the frames
that either covers. F1 is twice the number of matches, divided by the number of segments of both
annotators.</dd>
{% if c.of_events %}<dt>Events</dt><dd>Two events match if they have the same label, are each
other's nearest, and lie within {{ farthest }} ms. They cover no frames, so have no kappa.</dd>
{% endif %}
<dt>Intervals</dt><dd>The 2.5th and 97.5th percentile over {{ whole(resamples) }} draws of whole
recordings, with replacement. For n recordings, each is moved away from the result by the factor
t(n &minus; 1) / 1.96 &times; &radic;(n / (n &minus; 1)), as in Student's interval.</dd>
<dt>Accepted suggestions</dt><dd>Two people who accept the output of one model are not independent.
So the main figures leave out each accepted suggestion, the other annotator's segment at the same
place, and the frames of both.</dd>
</dl>
"""
