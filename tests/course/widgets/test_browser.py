"""The lessons' widgets in a real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect


@pytest.mark.browser
def test_the_widget_asks_again_from_the_keyboard(lab):
    panel = lab.open("01_first_call").panel()
    expect(panel).to_contain_text('get_inventory(product_id="C0731")')
    question = panel.get_by_label("Question")
    question.fill("")
    question.press("Enter")
    expect(panel).to_contain_text("Type a question first.")
    question.fill("A question that has no recording")
    question.press("Tab")
    lab.page.keyboard.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("has no reply")
    question.fill("How many units of product C0731 are in stock?")
    question.press("Enter")
    expect(panel).to_contain_text('get_inventory(product_id="C0731")')
    expect(panel.get_by_role("alert")).to_have_count(0)


@pytest.mark.browser
def test_the_chinese_edition_has_chinese_labels(lab):
    panel = lab.open("zh/01_first_call").panel()
    expect(panel.get_by_role("button", name="提问")).to_be_visible()
    expect(panel).to_contain_text("录制回放")
    expect(lab.page.get_by_text("还不对", exact=True)).to_have_count(2)


@pytest.mark.browser
def test_the_widget_follows_the_edits_that_the_lesson_suggests(lab):
    panel = lab.open("02_defining_a_skill").panel()
    expect(panel).to_contain_text("Result 26.22")
    text, metres = panel.get_by_label("Definition", exact=True), panel.get_by_label("metres *")
    panel.get_by_label("unit", exact=True).select_option('"ft"')
    metres.fill("-5")
    metres.press("Enter")
    expect(panel).to_contain_text("Result -16.4")
    bounded = text.input_value().replace('"required": true', '"required": true, "minimum": 0')
    text.fill(re.sub(r"Convert a length[^\"]*", "Does stuff", bounded))
    expect(panel).to_contain_text("could be any skill")
    panel.get_by_role("button", name="Call it").press("Enter")
    expect(panel).to_contain_text("Invalid arguments")
    text.fill(bounded.replace('"metres"', '"length"'))
    expect(panel).to_contain_text("doesn't match the function")
    panel.get_by_role("checkbox").uncheck()
    expect(panel.get_by_label("length *")).to_be_visible()


@pytest.mark.browser
def test_the_widget_reads_samples_typed_text_and_the_models_reply(lab):
    panel = lab.open("03_prompt_calling").panel()
    expect(panel).to_contain_text('get_inventory(product_id="A0045")')
    panel.get_by_label("Sample").select_option("cut off")
    expect(panel).to_contain_text("it was cut off")
    panel.get_by_label("Reply", exact=True).fill("<b>Hello</b>")
    expect(panel).to_contain_text("Answer <b>Hello</b>")
    question = panel.get_by_label("Question")
    question.fill("Good morning!")
    question.press("Enter")
    expect(panel.get_by_text("recorded", exact=True)).to_be_visible()
    panel.get_by_label("Prompt").fill("A prompt that has no recording")
    panel.get_by_role("button", name="Ask").click()
    expect(panel.get_by_role("alert")).to_contain_text("has no reply")


@pytest.mark.browser
def test_the_widget_asks_in_both_modes_from_the_keyboard(lab):
    panel = lab.open("04_native_calling").panel()
    question = panel.get_by_label("Question")
    asked = question.input_value()
    question.fill("A question that has no recording")
    question.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("has no reply")
    expect(panel.get_by_role("table")).to_have_count(0)
    question.fill(asked)
    question.press("Enter")
    expect(panel.get_by_role("table")).to_have_count(2)
    expect(panel).to_contain_text("tool_call_id")
    expect(panel).to_contain_text("<tool_response>")


@pytest.mark.browser
def test_the_widget_marks_the_words_of_another_sentence(lab):
    panel = lab.open("05_parameter_extraction").panel()
    expect(panel.locator("mark", has_text="two people")).to_be_visible()
    sentence = panel.get_by_label("Sentence")
    sentence.fill("Suzhou to Hefei today, cheapest seat.")
    sentence.press("Enter")
    expect(panel.get_by_role("row", name="2026-05-08")).to_contain_text("today")
    expect(panel.locator("mark", has_text="Suzhou origin")).to_be_visible()
    sentence.fill(" ")
    panel.get_by_role("button", name="Extract").click()
    expect(panel).to_contain_text("Type a sentence first.")


@pytest.mark.browser
def test_the_widget_sends_examples_and_typed_calls(lab):
    panel = lab.open("06_execution").panel()
    expect(panel).to_contain_text("[arguments]")
    panel.get_by_label("Example").select_option("Division by zero")
    expect(panel).to_contain_text("ZeroDivisionError")
    arguments = panel.get_by_label("Arguments")
    arguments.fill('{"a": 10, "b": 4}')
    arguments.press("Enter")
    expect(panel.get_by_text("passed", exact=True)).to_have_count(5)
    panel.get_by_label("Skill").fill("Divide")
    panel.get_by_role("button", name="Send").click()
    expect(panel.get_by_text("not reached", exact=True)).to_have_count(3)


@pytest.mark.browser
def test_the_widget_steps_by_mouse_and_by_keyboard(lab):
    panel = lab.open("07_returning_results").panel()
    expect(panel).to_contain_text("Message 3 of 6")
    panel.get_by_role("button", name="Back").click()
    expect(panel).to_contain_text("Message 2 of 6")
    lab.page.keyboard.press("Tab")
    for number in (3, 4, 5, 6):
        lab.page.keyboard.press("Enter")
        expect(panel).to_contain_text(f"Message {number} of 6")
    expect(panel).to_contain_text("so the loop ends")
    panel.get_by_role("slider").press("ArrowLeft")
    expect(panel).to_contain_text("Message 5 of 6")
    panel.get_by_label("Question").press("Enter")
    expect(panel).to_contain_text("Message 1 of 6")


@pytest.mark.browser
def test_the_widget_routes_from_the_keyboard(lab):
    panel = lab.open("08_many_skills").panel()
    expect(panel).to_contain_text("1. get_invoice")
    panel.get_by_label("Keywords").press("Space")
    expect(panel).not_to_contain_text(". get_invoice")
    question = panel.get_by_label("Question")
    question.fill("请取消订单 O1005。")
    question.press("Enter")
    expect(panel).to_contain_text("1. cancel_order")
    panel.get_by_role("slider").press("ArrowRight")
    expect(panel).to_contain_text("9. ")
    lab.add_cell('RouteMap(shop.skills, "Cancel O1005.", scripted("Which order?"))')
    lab.panel(-1).get_by_role("button", name="Offer these to the model").press("Enter")
    expect(lab.panel(-1)).to_contain_text("Which order?")


@pytest.mark.browser
def test_the_slider_moves_by_keyboard(lab):
    panel = lab.open("09_long_tasks").panel()
    expect(panel).to_contain_text("384 tokens the goal is lost")
    slider = panel.get_by_role("slider")
    slider.press("ArrowLeft")
    expect(panel).not_to_contain_text("384 tokens")
    expect(panel.get_by_text("goal kept, calls paired")).to_have_count(1)
    slider.press("End")
    expect(panel.get_by_text("goal kept, calls paired")).to_have_count(2)
    expect(panel).not_to_contain_text("Notes on earlier steps")
    slider.press("Home")
    expect(panel).to_contain_text("over the budget")


@pytest.mark.browser
def test_the_buttons_decline_and_approve(lab):
    panel = lab.open("10_running_safely").panel()
    expect(panel).to_contain_text("Your decision:")
    panel.get_by_role("button", name="Decline").click()
    expect(panel).to_contain_text("A person declined this call")
    expect(panel).to_contain_text("Really done so far: []")
    panel.get_by_label("Question").press("Enter")
    expect(panel).to_contain_text("Your decision:")
    panel.get_by_role("button", name="Approve").press("Enter")
    expect(panel).to_contain_text('Really done so far: [["O1001", 499.0]]')
    expect(panel).to_contain_text("No call is waiting.")
    expect(panel.get_by_role("alert")).to_have_count(0)


@pytest.mark.browser
def test_the_widget_tries_a_description_from_the_keyboard(lab):
    panel = lab.open("11_evaluation").panel()
    expect(panel).to_contain_text("get_scans: Always use this")
    description = panel.get_by_label("Description")
    description.fill("A wording that has no recording")
    description.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("has no reply")
    panel.get_by_label("Skill").select_option("get_invoice")
    expect(description).to_have_value(re.compile("^Get the invoice"))
    panel.get_by_role("button", name="Evaluate").press("Enter")
    expect(panel).to_contain_text("a change of +0%")
    expect(panel.get_by_role("alert")).to_have_count(0)


@pytest.mark.browser
def test_the_four_things_to_try(lab):
    panel = lab.open("12_capstone").panel()
    expect(panel).to_contain_text("1200 yuan")
    editor = panel.get_by_label("policy.py")
    good = editor.input_value().replace("60", "650")

    def save(text):
        editor.fill(text)
        editor.press("Tab")
        lab.page.keyboard.press("Enter")

    save(good)
    expect(panel).to_contain_text("1300 yuan")
    save(good.replace(")", "", 1))
    expect(panel).to_contain_text("This file is held")
    expect(panel).to_contain_text("1300 yuan")
    save(good.replace('kind="read", ', ""))
    expect(panel).to_contain_text("Anyone could write with hotel_allowance")
    panel.get_by_role("button", name="Approve").click()
    expect(panel).to_contain_text("policy.py, version 4 of 4")
    panel.get_by_role("button", name="Roll back").click()
    expect(panel).to_contain_text("policy.py, version 3 of 4")
    expect(lab.page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
