"""The review page in a real Chromium. Every test also fails on a request or an error in the console."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest
from browser import CHROMIUM, chromium
from bunrui.flows.cli import main
from playwright.sync_api import expect
from samples import INVENTED, ask, read_results, write_table

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium")
expect.set_options(timeout=30_000)  # for a busy machine

HOSTILE = [
    "</script><script>document.title = 'run'</script><!--",
    '=HYPERLINK("http://example.invalid")',
    "'); drop table labels; -- <img src=x onerror=alert(1)> {{ 7 * 7 }} {count}",
]
BATTERY = {
    "文献番号": "WIDE-1",
    "発明の名称": "ﾘﾁｳﾑｲｵﾝ電池",
    "要約": "【課題】ＬＥＤを備えた電池。【解決手段】正極の活物\n質と、ｾﾊﾟﾚｰﾀとを備える。",
    "請求の範囲": "【請求項1】負極を有する電池。【請求項2】珍しい鉱石を含む、請求項1に記載の電池。",
}
KITES = [
    {"文献番号": f"KITE-{serial}", "発明の名称": "凧", "要約": f"凧糸と竹骨と和紙とを備える凧。{part}を設ける。"}
    for serial, part in enumerate(["糸巻", "尾", "うなり", "糸目", "絵柄"])
]
BATCH = [
    BATTERY,
    *({"文献番号": f"=ODD-{n}", "発明の名称": title, "要約": "車間距離を測る。"} for n, title in enumerate(HOSTILE)),
    *KITES,
    {"文献番号": "EMPTY-1", "発明の名称": "の"},
    *INVENTED[400:],
]


def bunrui(*arguments):
    """In a thread, since Playwright's event loop runs in this one."""
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(main, list(map(str, arguments))).result() == 0


@pytest.fixture(scope="module")
def folder(_invented_once, tmp_path_factory):
    """A lake, a page of BATCH's themes, and one of a filter's list."""
    folder = tmp_path_factory.mktemp("pages")
    lake = ["--lake", shutil.copytree(_invented_once, folder / "lake")]
    batch = write_table(folder / "batch.csv", BATCH)
    judged = [row | {"判定": "必要" if "0A" in row["テーマコード"] else "不要"} for row in INVENTED[300:402]]
    bunrui("classify", batch, "--out", folder / "themes.html", "--language", "en", *lake)
    bunrui("filter", "train", "<b>電池", write_table(folder / "judged.csv", judged), *lake)
    bunrui("filter", "apply", "<b>電池", batch, "--out", folder / "list.html", "--language", "ja", *lake)
    return folder


@pytest.fixture(scope="module")
def browser(folder):
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, folder):
    """Opens a page in a new tab of one profile."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.on("console", lambda message: faults.append(message.text))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

        def visit(name="themes.html"):
            page = context.new_page()
            page.goto((folder / name).as_uri())
            return page

        yield visit
    assert faults == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def enter(page, key, text):
    """Into the field that the key leads to."""
    press(page, key)
    page.keyboard.insert_text(text)
    press(page, "Enter")


def shows(page, selector, text):
    expect(page.locator(selector)).to_have_text(text)


def texts(page, selector):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.locator(selector).all_text_contents()


def save(page, reviewer="佐藤", button=None):
    page.click(button) if button else press(page, "s")
    page.fill("#reviewer", reviewer)
    with page.expect_download() as saved:
        press(page, "Enter")
    assert page.text_content("#command") == f"bunrui review {saved.value.suggested_filename}"
    return Path(shutil.copy(saved.value.path(), saved.value.suggested_filename))


def test_decisions_by_keyboard_survive_a_reload_and_are_learned(visit, folder, lake):
    shutil.copytree(folder / "lake", lake)
    page, started = visit(), datetime.now(UTC).replace(microsecond=0)
    enter(page, "/", "KITE")
    for _ in KITES:
        assert texts(page, ".card strong")[0] != "0A003"
        press(page, "a")
        page.keyboard.insert_text("燃料電池")
        press(page, "Enter", "j")
    enter(page, "/", "ODD-1")
    enter(page, "m", HOSTILE[1])
    press(page, "n")
    enter(page, "/", "WIDE")
    first, second, *_ = texts(page, ".card strong")
    press(page, "Shift+2", "Enter")

    page.reload()
    shows(page, "#progress", f"7 of {len(BATCH)} decided")
    shows(page, "#unsaved", "7 not saved to a file")
    file = save(page)
    shows(page, "#unsaved", "All saved")
    rows = {row["source_id"]: row for row in read_results(file)}
    assert (rows["'=ODD-1"]["decision"], rows["'=ODD-1"]["note"]) == ("none", "'" + HOSTILE[1])
    assert [rows["WIDE-1"][name] for name in ("decision", "proposed", "rejected")] == ["○", first, second]
    assert started <= datetime.fromisoformat(rows["WIDE-1"]["decided"]) <= datetime.now(UTC)

    bunrui("review", file)
    labels = ask(
        lake, "select source_id, category from labels join documents using (doc_id) where source_id not like 'DEMO%'"
    )
    assert sorted(labels) == [*((kite["文献番号"], "0A003") for kite in KITES), ("WIDE-1", first)]
    assert ask(lake, "select source_id, note, reviewer from decisions where note != ''") == [
        ("=ODD-1", HOSTILE[1], "佐藤")
    ]
    bunrui("rebuild")
    kite = write_table(
        "kite.csv", [{"文献番号": "NEW-1", "発明の名称": "凧", "要約": "竹骨に和紙を張り、凧糸を結ぶ。"}]
    )
    bunrui("classify", kite, write_table("again.csv", [BATTERY]), "--out", "kite.html", "--language", "en")
    page = visit(Path("kite.html").resolve())
    shows(page, "#heading p .muted", "NEW-1")
    assert texts(page, ".card strong")[0] == "0A003"
    assert texts(page, ".example .tag") == ["0A003 燃料電池"] * 3
    enter(page, "/", "WIDE")
    press(page, "Enter")
    shows(page, "#verdict", f"Decided earlier: ✓ {first}")
    shows(page, "#progress", "1 of 2 decided")


def test_a_filters_list_is_judged_and_handed_back(visit, folder, lake):
    shutil.copytree(folder / "lake", lake)
    page = visit("list.html")
    shows(page, "h1", "フィルタの確認 <b>電池")
    shows(page, "#progress", f"判定済み 2 / {len(BATCH)} 件")
    enter(page, "/", "WIDE")
    assert "電池" in texts(page, "#heading mark.good, #text mark.good")
    assert texts(page, "#text p")[-1] == "2. 珍しい鉱石を含む、請求項1に記載の電池。"
    press(page, "Enter")
    shows(page, "#verdict", "○ 必要")
    enter(page, "/", "EMPTY")
    press(page, "Enter")  # there is nothing to agree with
    shows(page, "#verdict", "未判定")
    enter(page, "/", "DEMO-0401")
    was_relevant = "0A" in INVENTED[400]["テーマコード"]
    shows(page, "#verdict", "以前の判定: " + ("○ 必要" if was_relevant else "✕ ノイズ"))
    press(page, "2" if was_relevant else "1")

    bunrui("review", save(page))
    judged = dict(ask(lake, "select source_id, relevant from judgements"))
    assert (len(judged), judged["WIDE-1"], judged["DEMO-0401"]) == (103, True, not was_relevant)

    enter(page, "/", " ")
    press(page, "r", "h")
    [(to_read,)] = ask(lake, "select count(*) from filter_results where (read or spot_check) and not is_judged")
    shows(page, "#shown", f"1 / {to_read - 1} 件")


def test_hostile_titles_stay_text_and_the_page_can_request_nothing(visit):
    page = visit()
    for number, title in enumerate(HOSTILE):
        enter(page, "/", f"=ODD-{number}")
        shows(page, "#heading h2", title)
        shows(page, ".row > :first-child", title)
    assert (page.title(), page.locator("img").count()) == ("theme · bunrui", 0)
    policy = page.get_attribute("meta[http-equiv]", "content")
    assert re.fullmatch(
        r"default-src 'none';.* script-src 'sha256-[^ ]+'; style-src 'unsafe-inline'; img-src data:", policy
    )


def test_words_are_found_and_marked_in_any_width_and_case(visit):
    page = visit()
    enter(page, "/", "led　セパレータ 鉱石")
    assert texts(page, "#shown") == ["1 / 1"]
    assert texts(page, "#text mark.accent") == ["ＬＥＤ", "ｾﾊﾟﾚｰﾀ", "鉱石"]
    enter(page, "/", "wide-1")
    assert {"リチウムイオン電池", "セパレーター"} <= {*texts(page, ".card mark")}
    assert {"ﾘﾁｳﾑｲｵﾝ電池", "ｾﾊﾟﾚｰﾀ"} <= {*texts(page, "#heading mark.warn, #text mark.warn")}
    assert "活物質" in texts(page, "#text mark.plain")  # a later proposal's, and cut by the end of a line
    enter(page, "/", "(.*")
    shows(page, "#nothing", "There is no document to show.")


def test_the_least_certain_come_first_and_only_the_rows_in_view_exist(visit, folder):
    page = visit()
    shows(page, "#heading p", "EMPTY-1no usable text")
    assert page.locator(".row").count() < 30
    press(page, "End")
    firsts = "select source_id from predictions join documents using (doc_id) where rank = 1 order by score desc"
    surest = ask(folder / "lake", firsts)[0][0]
    shows(page, ".row[aria-selected=true] span:first-child", surest)
    press(page, "o")
    shows(page, "#heading p", surest)
    press(page, "o", "h", "Enter", "Enter")
    shows(page, "#heading p .muted", "=ODD-1")
    shows(page, "#shown", f"1 / {len(BATCH) - 2}")
    press(page, "u")
    shows(page, "#heading p .muted", "=ODD-0")
    shows(page, "#progress", f"1 of {len(BATCH)} decided")


def test_the_keys_work_with_an_ime_on_and_leave_its_own_alone(visit):
    page = visit()
    enter(page, "/", "WIDE")
    session = page.context.new_cdp_session(page)

    def press_with_ime(code, key="Process"):
        session.send(
            "Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "windowsVirtualKeyCode": 229}
        )

    press_with_ime("Digit2")
    shows(page, "#verdict", "✓ " + texts(page, ".card strong")[1])
    press_with_ime("KeyU", "な")
    shows(page, "#unsaved", "")
    for code, field in [("KeyM", "#note"), ("KeyA", "#picker-search")]:
        press_with_ime(code)
        session.send("Input.imeSetComposition", {"text": "でんち", "selectionStart": 3, "selectionEnd": 3})
        page.keyboard.insert_text("電池")
        press_with_ime("Enter", "Enter")
        expect(page.locator(field)).to_be_focused()
        expect(page.locator(field)).to_have_value("電池")
        press(page, "Escape")
    shows(page, "#progress", f"0 of {len(BATCH)} decided")


def test_the_mouse_does_as_much_and_leaves_enter_to_go_on(visit):
    page = visit()
    page.click(".row:nth-child(4)")
    shows(page, "#shown", f"4 / {len(BATCH)}")
    first, second, *_ = texts(page, ".card strong")
    page.get_by_role("button", name=f"Accept {second}").click()
    page.get_by_role("button", name=f"Reject {first}").click()
    shows(page, "#verdict", f"✓ {second}")
    press(page, "Enter")
    shows(page, "#shown", f"5 / {len(BATCH)}")
    page.click("#undo")
    shows(page, "#shown", f"4 / {len(BATCH)}")
    assert texts(page, ".card.bad") == []


def test_a_code_is_found_however_it_is_typed_and_a_new_one_is_marked(visit):
    page = visit()
    enter(page, "/", "KITE")
    for typed in ["０ｂ ００２", "0b", "5e123"]:
        enter(page, "a", typed)
        press(page, "j")
    enter(page, "a", "E12")  # which the last document brought in
    enter(page, "a", "凧")
    shows(page, "#picker-found", "No category matches.")
    press(page, "Escape")
    typed_whole, begun, *new = (row["decision"] for row in read_results(save(page)))
    assert (typed_whole, begun[:2], new) == ("0B002", "0B", ["new:5E123"] * 2)


def test_a_saved_decision_that_is_cleared_is_withdrawn(visit):
    page = visit()
    enter(page, "/", "KITE")
    press(page, "n", "n")
    save(page)
    press(page, "u")
    shows(page, "#unsaved", "1 not saved to a file")
    rows = read_results(save(page, "鈴木"))
    assert [(row["decision"], row["reviewer"]) for row in rows] == [("none", "佐藤"), ("withdraw", "鈴木")]


def test_tabs_share_their_work_and_a_replaced_page_loses_none(visit, folder):
    path = Path(shutil.copy(folder / "themes.html", "result.html")).resolve()
    one, other, unrelated = visit(path), visit(path), visit("list.html")
    press(one, "n")
    press(other, "End", "n")
    press(unrelated, "1")
    for tab in (one, other):
        shows(tab, "#unsaved", "2 not saved to a file")

    shutil.copy(folder / "list.html", path)
    one.reload()
    shows(one, "#unsaved", "ファイルに未保存 1 件")
    rows = read_results(save(one, button="#warnings button"))
    assert [(row["分類体系"], row["判定"]) for row in rows] == [("theme", "なし")] * 2
    shows(one, "#warnings", "")


def test_a_full_storage_is_announced_and_room_can_be_made(visit):
    earlier = visit("list.html")
    enter(earlier, "m", "長" * 1000)
    save(earlier)
    page = visit()
    page.evaluate("""() => {
        for (let size = 1 << 23, key = 0; size; ) try { localStorage[key++] = "x".repeat(size) } catch { size >>= 1 }
    }""")
    press(page, "n")
    expect(page.locator("#warnings")).to_contain_text("will not survive a reload")
    page.click("#warnings button")
    shows(page, "#warnings", "")
    page.reload()
    shows(page, "#progress", f"1 of {len(BATCH)} decided")


@pytest.mark.parametrize("name", ["themes.html", "list.html"])
def test_both_languages_fit_a_narrow_window_and_name_every_control(visit, name):
    page = visit(name)
    page.set_viewport_size({"width": 360, "height": 700})
    for _ in range(2):
        language = page.get_attribute("html", "lang")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert (
            re.findall(
                r"(?m)- (?:button|checkbox|combobox|listbox|searchbox|textbox):?$", page.locator("body").aria_snapshot()
            )
            == []
        )
        press(page, "l")
        page.reload()
        assert {language, page.get_attribute("html", "lang")} == {"ja", "en"}
