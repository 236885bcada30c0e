"""The notebook metadata that styles a lesson as a page, and as jupyterlab-deck's slides.

jupyterlab-fonts, which comes with the deck, turns it into a style sheet. In the keys, `&` stands
for the enclosing selector.
"""


def _scale_sizes(scale: float) -> dict[str, str]:
    """Return the CSS size variables for a screen `scale` times 1280 × 720."""
    pixels = {
        "--jp-content-font-size1": 26,
        "--jp-content-font-size3": 30,
        "--jp-content-font-size4": 36,
        "--jp-content-font-size5": 44,
        "--jp-code-font-size": 20,
        "--jp-ui-font-size1": 20,
        "--jp-widgets-font-size": 17,
        "--linreg-font-size": 17,
    }
    sizes = {name: f"{size * scale:g}px" for name, size in pixels.items()}
    return sizes | {"--linreg-height-scale": f"{scale:g}"}


_HIDDEN = {"display": "none"}

_PAGE = {
    # Flattened, not removed: Shift+Enter passes through this cell, which must take the focus.
    "& [data-jpf-cell-tags*='slide-only'].jp-mod-rendered": {
        "height": "0",
        "min-height": "0",
        "padding": "0",
        "overflow": "hidden",
    },
    "& [data-jpf-cell-tags*='slide-only'] .jp-RenderedMarkdown": _HIDDEN,
    "& [data-jpf-cell-tags*='slide-title'] .jp-RenderedMarkdown > :first-child": _HIDDEN,
    "& [data-jpf-cell-tags*='slide-title'] .jp-collapseHeadingButton": _HIDDEN,
}

_SLIDE = {
    **_scale_sizes(1),
    "--linreg-max-width": "none",
    "--jp-content-line-height": "1.35",
    "--jp-content-heading-margin-top": "0",
    "--jp-content-heading-margin-bottom": "0.4em",
    "left": "0",
    "right": "0",
    "body:has(&) #jp-main-content-panel": {"background": "var(--jp-layout-color0)"},
    "body:has(&) .jp-Deck-DesignTools, body:has(&) .Toastify": _HIDDEN,
    "body:has(&) .jp-Deck-Remote": {"scale": "0.5", "transform-origin": "bottom right"},
    "& .jp-WindowedPanel-outer::after": _HIDDEN,
    "& .jp-Notebook": {"height": "100vh"},
    "& .jp-WindowedPanel-outer": {"box-sizing": "border-box"},
    "& .jp-WindowedPanel-viewport": {"box-sizing": "border-box", "padding": "3vh 2.5vw 0"},
    "& .jp-Notebook:not(:has(.jp-deck-mod-visible))::before": {
        "content": "'Press Space for the first slide.'",
        "display": "block",
        "padding-top": "40vh",
        "text-align": "center",
        "font-size": "var(--jp-content-font-size1)",
    },
    "& .jp-Cell": dict.fromkeys(["background", "box-shadow", "outline"], "none !important"),
    # The deck spends a key press on every cell, so let every press show something new.
    "& .jp-Cell:not(.jp-deck-mod-visible), & .jp-mod-active ~ .jp-Cell": _HIDDEN,
    "& .jp-Collapser, & .jp-collapseHeadingButton, & .jp-InternalAnchorLink": _HIDDEN,
    "& .jp-OutputArea-promptOverlay, & .jp-NotebookPanel-toolbar": _HIDDEN,
    "& [data-jpf-cell-tags*='hide-input'] .jp-Cell-inputWrapper": _HIDDEN,
    "& .jp-RenderedHTMLCommon p": {"margin-bottom": "0.5em"},
    "& .jp-RenderedHTMLCommon li": {"margin-bottom": "0.3em"},
    # MathJax's own size depends on whether a cell was on screen when it was typeset.
    "& mjx-container": {"font-size": "115% !important"},
    "& mjx-container:not([display]), & mjx-break": {"white-space": "nowrap"},
    "& .jp-RenderedImage img": {
        "width": "100%",
        "height": "auto",
        "max-height": "64vh",
        "object-fit": "contain",
    },
    # A slider's handle would take the focus, and with it the arrow keys and Page Down. A hidden
    # element cannot, so the handle is hidden and its inner element is shown in its place.
    "& .noUi-handle": {"visibility": "hidden"},
    "& .noUi-touch-area": {
        "visibility": "visible",
        "background": "inherit",
        "border-radius": "inherit",
        "outline": "1px solid var(--jp-border-color0)",
    },
}

METADATA: dict[str, object] = {
    "@deathbeds/jupyterlab-fonts": {
        "styles": {
            ":root": {
                "&:not(.jp-Deck)": _PAGE,
                "&.jp-Deck": _SLIDE,
                "@media (min-width: 1560px) and (min-height: 880px)": {
                    "&.jp-Deck": _scale_sizes(1.2)
                },
                "@media (min-width: 1900px) and (min-height: 1060px)": {
                    "&.jp-Deck": _scale_sizes(1.45)
                },
            }
        }
    }
}
