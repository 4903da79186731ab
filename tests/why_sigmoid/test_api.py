import base64
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import why_sigmoid
from tests.support.commands import cache_fits, run_command
from tests.support.video_files import hash_frames

DATA_FRAME = pd.DataFrame({"hours": [1, 2, 3, None, 4, 5, 6], "result": list("nnynnyy")}).replace(
    {"n": "no", "y": "yes"}
)


def test_numbers_accepts_series():
    report = why_sigmoid.numbers(
        DATA_FRAME["hours"], DATA_FRAME["result"], outlier={"x": np.array([40])}
    )
    rows = DATA_FRAME.dropna()
    fit = sm.Logit(rows["result"] == "yes", sm.add_constant(rows["hours"])).fit(disp=False)
    assert (report["x"], report["rows_dropped"], report["with_outlier"]["x"]) == ("hours", 1, [40])
    assert [report["logistic"]["intercept"], report["logistic"]["slope"]] == pytest.approx(
        list(fit.params)
    )


def test_render_accepts_arrays_and_embeds_video(tmp_path, in_process_api):
    video = why_sigmoid.render(
        np.arange(6),
        np.arange(6) > 2,
        output=tmp_path,
        quality="l",
        chapter="question",
        beats=["question.story", "question.plot"],
        words={"row": "pupil"},
    )
    embedded_base64 = re.search(
        '<video[^>]* src="data:video/mp4;base64,([^"]+)"', video._repr_html_()
    )
    assert base64.b64decode(embedded_base64[1]) == (tmp_path / "question.mp4").read_bytes()
    assert "6 pupils" in video.path.with_suffix(".srt").read_text("utf-8")


@pytest.mark.thorough
def test_likelihood_chapter_renders(tmp_path):
    cache_fits("loans")
    video = why_sigmoid.render(
        "loans", output=tmp_path, quality="l", chapter="likelihood", beats=["likelihood.ones"]
    )
    assert video.path == tmp_path / "likelihood.mp4" and len(set(hash_frames(video.path))) > 10
    assert "What chance did it give" in video.path.with_suffix(".srt").read_text("utf-8")


def test_dataframe_accepts_command_options(in_process_api):
    weighted_frame = DATA_FRAME.dropna().assign(n=[3, 1, 4, 1, 5, 9])
    report = why_sigmoid.numbers(
        weighted_frame,
        x="hours",
        y="result",
        count="n",
        positive="no",
        outlier=600,
        outlier_label=1,
    )
    rows = weighted_frame.loc[weighted_frame.index.repeat(weighted_frame["n"])]
    fit = sm.Logit(rows["result"] == "no", sm.add_constant(rows["hours"])).fit(disp=False)
    assert report["logistic"]["slope"] == pytest.approx(fit.params["hours"])
    assert (report["with_outlier"]["x"], report["with_outlier"]["label"]) == ([600], 1)


@pytest.mark.parametrize(
    ("data", "keywords"),
    [
        ((), {"x": DATA_FRAME["hours"], "y": DATA_FRAME["result"]}),
        ((DATA_FRAME["hours"],), {"y": DATA_FRAME["result"]}),
        ((DATA_FRAME[["hours"]],), {"y": DATA_FRAME["result"]}),
        ((DATA_FRAME,), {"y": "result"}),
    ],
)
def test_positional_and_keyword_columns(data, keywords, in_process_api):
    assert why_sigmoid.numbers(*data, **keywords)["rows_used"] == 6


def test_storyboard_embeds_sheets_of_selected_chapters(tmp_path, in_process_api):
    beats = ["question.plot", "walls.guess", "recap.range"]
    sheets = why_sigmoid.storyboard(
        "spam", chapter=["question", "recap"], beats=beats, output=tmp_path
    )
    assert sheets == sorted(tmp_path.glob("*.png"))
    assert [sheet.stem.split("-")[-1] for sheet in sheets] == ["question", "recap"]
    embedded_base64 = re.findall('src="data:image/png;base64,([^"]+)"', sheets._repr_html_())
    assert list(map(base64.b64decode, embedded_base64)) == [sheet.read_bytes() for sheet in sheets]


@pytest.mark.parametrize(
    ("data", "keywords", "message"),
    [
        ((), {"x": "spam", "chapter": "walls", "chapters": ["loss"]}, "mean the same"),
        ((DATA_FRAME,), {"sheet": 2}, "sheet is for a table in a file"),
        ((DATA_FRAME["hours"],), {}, "Give two columns"),
        ((DATA_FRAME["hours"].sort_values(), DATA_FRAME["result"]), {}, "different indexes"),
    ],
)
def test_invalid_input_raises_value_error(data, keywords, message, in_process_api):
    with pytest.raises(ValueError, match=message):
        why_sigmoid.numbers(*data, **keywords)


def test_subprocess_error_is_raised_as_value_error():
    with pytest.raises(ValueError, match="Did you mean 'title'"):
        why_sigmoid.numbers("loans", titel="Loans")


def test_user_modules_do_not_shadow_packages(tmp_path):
    cache_fits("loans")
    for name in "analysis", "scenes", "assets":
        (tmp_path / f"{name}.py").write_text("raise SystemExit('this is my own module')")
    script = "import why_sigmoid; print(why_sigmoid.numbers()['rows_used'])"
    assert run_command("-c", script, program="python", cwd=tmp_path)[0] == "8\n"
