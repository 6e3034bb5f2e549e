package rawcdp

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"tabwarden/broker/model"
)

// Method is what we know of an allowed method.
type Method struct {
	// Repeatable says that sending it twice does no more than sending it once.
	Repeatable bool
	// Unblocks says that an earlier command may be waiting for it, so that it must not queue.
	Unblocks bool
	// Local says that it only changes which events the agent sees. The page engine needs the domain
	// itself, so the command never reaches the browser.
	Local bool
}

// A method's name is followed by "=" if it is repeatable, "!" if it unblocks and "~" if it is local.
var allowlist = map[string]string{
	"Accessibility": "enable= disable= getFullAXTree= getPartialAXTree= queryAXTree= getRootAXNode= getChildAXNodes= getAXNodeAndAncestors=",
	"CSS": "enable= disable= getComputedStyleForNode= getInlineStylesForNode= getMatchedStylesForNode= getStyleSheetText= " +
		"getMediaQueries= getPlatformFontsForNode= getBackgroundColors= forcePseudoState= setStyleSheetText= createStyleSheet addRule",
	"DOM": "enable= disable~ describeNode= getBoxModel= getContentQuads= getDocument= getOuterHTML= getAttributes= getNodeForLocation= " +
		"getFrameOwner= querySelector= querySelectorAll= requestNode= requestChildNodes= resolveNode= pushNodesByBackendIdsToFrontend= " +
		"performSearch= getSearchResults= discardSearchResults= scrollIntoViewIfNeeded= " +
		"focus removeAttribute removeNode setAttributeValue setNodeValue setOuterHTML setFileInputFiles",
	"DOMSnapshot": "captureSnapshot=",
	"Emulation": "setDeviceMetricsOverride= clearDeviceMetricsOverride= setScrollbarsHidden= setTouchEmulationEnabled= " +
		"setEmitTouchEventsForMouse= setUserAgentOverride= setLocaleOverride= setTimezoneOverride= setGeolocationOverride= " +
		"clearGeolocationOverride= setEmulatedMedia= setEmulatedVisionDeficiency= setCPUThrottlingRate= setPageScaleFactor= " +
		"setDefaultBackgroundColorOverride= setAutoDarkModeOverride=",
	"Fetch": "enable= disable=! continueRequest! continueResponse! continueWithAuth! failRequest! fulfillRequest! getResponseBody=!",
	"IO":    "read close=",
	"Input": "dispatchKeyEvent dispatchMouseEvent dispatchTouchEvent dispatchDragEvent insertText imeSetComposition setIgnoreInputEvents= " +
		"setInterceptDrags= cancelDragging= synthesizeTapGesture synthesizeScrollGesture synthesizePinchGesture",
	"Log": "enable= disable~ clear=",
	"Network": "enable= disable~ getResponseBody= getRequestPostData= setCacheDisabled= setBlockedURLs= setExtraHTTPHeaders= " +
		"setUserAgentOverride= emulateNetworkConditions=",
	"Page": "enable= disable~ bringToFront= captureScreenshot= captureSnapshot= printToPDF= getFrameTree= getLayoutMetrics= " +
		"getResourceTree= getAppManifest= getNavigationHistory= setLifecycleEventsEnabled= createIsolatedWorld= " +
		"navigate navigateToHistoryEntry reload stopLoading=! handleJavaScriptDialog! setDocumentContent " +
		"addScriptToEvaluateOnNewDocument removeScriptToEvaluateOnNewDocument",
	"Performance": "enable= disable= getMetrics=",
	"Runtime": "enable= disable~ evaluate callFunctionOn awaitPromise= getProperties= releaseObject= releaseObjectGroup= " +
		"getHeapUsage= terminateExecution!",
	"Target": "setAutoAttach~",
}

var methods = sync.OnceValue(func() map[string]Method {
	all := map[string]Method{}
	for domain, entries := range allowlist {
		for entry := range strings.FieldsSeq(entries) {
			all[domain+"."+strings.TrimRight(entry, "=!~")] = Method{
				Repeatable: strings.Contains(entry, "="), Unblocks: strings.Contains(entry, "!"), Local: strings.Contains(entry, "~"),
			}
		}
	}
	return all
})

// Methods lists the allowed methods by name.
func Methods() []string { return slices.Sorted(maps.Keys(methods())) }

// Lookup returns an allowed method, or why it is not allowed.
func Lookup(name string) (Method, error) {
	if method, ok := methods()[name]; ok {
		return method, nil
	}
	domain, _, _ := strings.Cut(name, ".")
	if slices.Contains([]string{"Browser", "Target", "Storage", "Extensions", "SystemInfo"}, domain) || strings.Contains(name, "Cookie") {
		return Method{}, model.Fail(model.CDPMethodOutOfScope, "%s reaches beyond your tab. Use create_browser_tab for tabs and browser_data for cookies.", name)
	}
	return Method{}, model.Fail(model.CDPMethodUnsupported, "%q is not an allowed method. The capabilities view lists those that are.", name)
}
