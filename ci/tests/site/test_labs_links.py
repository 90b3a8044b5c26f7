"""Links to the explorer and the pendulum lab."""

import re

from playwright.sync_api import expect

from ci.tests.site.using_labs import (
    EXPLORER,
    find,
    settings,
    slide,
)
from stdrl_lib.widgets.lab import bundle


def test_the_address_carries_the_settings(visit):
    page = visit(f"{EXPLORER}?rho=0.35&alpha=1.23&seed=123456&utm_source=mail", from_file=True)
    lab = find(page, "pendulum")
    expect(lab.locator("pre")).to_contain_text("rho=0.35, alpha=1.23,")
    expect(lab.get_by_role("slider", name="ρ")).to_have_attribute("aria-valuetext", "0.35")
    expect(lab.locator(".notice")).to_be_empty()

    for name in "α, no", "μ", "λ", "ε", "cells":
        slide(lab, name, "ArrowRight")
    expect(lab.locator("pre")).to_contain_text("mu=0.045, lam=0.81, epsilon=0.11, cells=25,")
    assert settings(page).items() >= {"rho": 0.35, "cells": 25, "seed": 123456}.items()
    call = lab.locator("pre").inner_text()
    page.reload()
    expect(find(page, "pendulum").locator("pre")).to_have_text(call)
    expect(lab).to_be_in_viewport()


def test_a_malformed_link_gives_the_defaults_and_a_notice(visit):
    page = visit(f"{EXPLORER}?lam=0.5&rho=%3Cb%3E2")
    lab = find(page, "pendulum")
    expect(lab.locator(".notice")).to_contain_text("rho must be one number from 0 to 1")
    expect(lab.locator("pre")).to_contain_text(re.compile(r"lam=0.8,.*rho=0.6,", re.S))
    expect(lab.locator(".notice")).to_be_in_viewport()

    page.add_script_tag(content=bundle("address"))
    read = """(query) => {
      history.replaceState(null, "", query);
      return readAddress({ rho: [0, 1], cells: [6, 96] });
    }"""
    for query in "rho=", "rho=NaN", "rho=1.5", "rho=-1", "rho=0x1", "rho=%", "rho=1&rho=0":
        assert page.evaluate(read, f"?cells=8&{query}")["given"] == {}
    assert "whole number" in page.evaluate(read, "?cells=7.5")["problem"]
    assert page.evaluate(read, "?rho=.5&constructor=1") == {"given": {"rho": 0.5}, "problem": ""}


def test_back_and_forward_keep_the_labs_and_the_address_in_step(visit):
    page = visit(EXPLORER)
    explorer, lab = find(page, "explorer"), find(page, "pendulum")
    slide(lab, "ρ", "ArrowRight")
    page.locator(".toc-entry a[href='#exercises']:visible").click()
    slide(lab, "ρ", "ArrowRight")
    slide(explorer, "ρ", "ArrowRight")
    for go, rho, on_the_map in (page.go_back, 0.61, 0.6), (page.go_forward, 0.62, 0.7):
        go()
        expect(lab.locator("pre")).to_contain_text(f"rho={rho},")
        expect(explorer.locator(".results p").first).to_contain_text(f"ρ = {on_the_map},")
        assert (settings(page)["rho"], settings(page).get("map_rho", 0.6)) == (rho, on_the_map)
    page.reload()
    expect(find(page, "explorer").locator(".results p").first).to_contain_text("ρ = 0.7,")


def test_a_damaged_link_gives_the_right_settings_or_a_notice(visit):
    page = visit(EXPLORER)
    slide(find(page, "pendulum"), "ρ", "ArrowRight")
    query, whole = page.url.partition("?")[2], settings(page)
    del whole["v"], whole["end"]
    page.add_script_tag(content=bundle("address"))

    def read(query):
        script = "([query, limits]) => (history.replaceState(null, '', query), readAddress(limits))"
        return page.evaluate(script, [f"?{query}", {name: [0, 100] for name in whole}])

    old = query.removeprefix("v=2&").removesuffix("&end=1")  # as version 1 wrote it
    assert old.startswith("alpha=0.8&alpha_plain=")
    for link in query, old, f"{query}.":
        for ampersand in "&", "&amp;", "&amp;amp;", "%26", "%2526", "%26amp%3B":
            assert read(link.replace("&", ampersand)) == {"given": whole, "problem": ""}
    for end in range(1, len(query) - 2):
        assert read(query[:end])["problem"], query[:end]
    for end in range(len("alpha=0.8&a"), len(old)):
        assert read(old[:end])["problem"], old[:end]

    for junk in "%0A", "%0D%0A", "%0A%3E%20", "%20", "+", "%250A", "%E2%80%8B":
        assert read(query.replace("&", f"&{junk}")) == {"given": whole, "problem": ""}
    assert read(query.replace("0.61", "0.%0A61")) == {"given": whole, "problem": ""}
    for tag in "utm_source=mail&", "fbclid=1?":
        for link in query, old:
            assert read(tag + link) == {"given": whole, "problem": ""}
            assert read(tag + link[: link.index("rho=0.61") + 7])["problem"]
