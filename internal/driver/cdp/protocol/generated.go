// Code generated from messages.txt by ./generate. DO NOT EDIT.

package protocol

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// BrowserCancelDownload is the command Browser.cancelDownload.
type BrowserCancelDownload struct {
	GUID             string `json:"guid"`
	BrowserContextID string `json:"browserContextId,omitzero"`
}

// CommandName implements [Command].
func (BrowserCancelDownload) CommandName() string { return "Browser.cancelDownload" }

// Call sends the command and waits until it is done.
func (c BrowserCancelDownload) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c BrowserCancelDownload) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c BrowserCancelDownload) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// BrowserClose is the command Browser.close.
type BrowserClose struct{}

// CommandName implements [Command].
func (BrowserClose) CommandName() string { return "Browser.close" }

// Call sends the command and waits until it is done.
func (c BrowserClose) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c BrowserClose) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c BrowserClose) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventBrowserDownloadProgress is the method of [BrowserDownloadProgress].
const EventBrowserDownloadProgress = "Browser.downloadProgress"

// BrowserDownloadProgress is the event Browser.downloadProgress.
type BrowserDownloadProgress struct {
	GUID          string  `json:"guid"`
	TotalBytes    float64 `json:"totalBytes"`
	ReceivedBytes float64 `json:"receivedBytes"`
	// One of: inProgress completed canceled
	State    string `json:"state"`
	FilePath string `json:"filePath,omitzero"`
}

// EventBrowserDownloadWillBegin is the method of [BrowserDownloadWillBegin].
const EventBrowserDownloadWillBegin = "Browser.downloadWillBegin"

// BrowserDownloadWillBegin is the event Browser.downloadWillBegin.
type BrowserDownloadWillBegin struct {
	FrameID           string `json:"frameId"`
	GUID              string `json:"guid"`
	URL               string `json:"url"`
	SuggestedFilename string `json:"suggestedFilename"`
}

// BrowserGetVersion is the command Browser.getVersion.
type BrowserGetVersion struct{}

// CommandName implements [Command].
func (BrowserGetVersion) CommandName() string { return "Browser.getVersion" }

// Call sends the command and waits for its result.
func (c BrowserGetVersion) Call(ctx context.Context, caller Caller) (BrowserGetVersionResult, error) {
	return call[BrowserGetVersionResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c BrowserGetVersion) Send(session *cdp.Session) Pending[BrowserGetVersionResult] {
	return Pending[BrowserGetVersionResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c BrowserGetVersion) Then(session *cdp.Session, fn func(BrowserGetVersionResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// BrowserGetVersionResult is the answer to Browser.getVersion.
type BrowserGetVersionResult struct {
	ProtocolVersion string `json:"protocolVersion"`
	Product         string `json:"product"`
	Revision        string `json:"revision"`
	UserAgent       string `json:"userAgent"`
	JSVersion       string `json:"jsVersion"`
}

// BrowserSetDownloadBehavior is the command Browser.setDownloadBehavior.
type BrowserSetDownloadBehavior struct {
	// One of: deny allow allowAndName default
	Behavior         string `json:"behavior"`
	BrowserContextID string `json:"browserContextId,omitzero"`
	DownloadPath     string `json:"downloadPath,omitzero"`
	EventsEnabled    bool   `json:"eventsEnabled,omitzero"`
}

// CommandName implements [Command].
func (BrowserSetDownloadBehavior) CommandName() string { return "Browser.setDownloadBehavior" }

// Call sends the command and waits until it is done.
func (c BrowserSetDownloadBehavior) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c BrowserSetDownloadBehavior) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c BrowserSetDownloadBehavior) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// BrowserSetPermission is the command Browser.setPermission.
type BrowserSetPermission struct {
	Permission BrowserPermissionDescriptor `json:"permission"`
	// One of: granted denied prompt
	Setting          string `json:"setting"`
	Origin           string `json:"origin,omitzero"`
	EmbeddedOrigin   string `json:"embeddedOrigin,omitzero"`
	BrowserContextID string `json:"browserContextId,omitzero"`
}

// CommandName implements [Command].
func (BrowserSetPermission) CommandName() string { return "Browser.setPermission" }

// Call sends the command and waits until it is done.
func (c BrowserSetPermission) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c BrowserSetPermission) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c BrowserSetPermission) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// DOMDescribeNode is the command DOM.describeNode.
type DOMDescribeNode struct {
	NodeID        int    `json:"nodeId,omitzero"`
	BackendNodeID int    `json:"backendNodeId,omitzero"`
	ObjectID      string `json:"objectId,omitzero"`
	Depth         *int   `json:"depth,omitzero"`
	Pierce        bool   `json:"pierce,omitzero"`
}

// CommandName implements [Command].
func (DOMDescribeNode) CommandName() string { return "DOM.describeNode" }

// Call sends the command and waits for its result.
func (c DOMDescribeNode) Call(ctx context.Context, caller Caller) (DOMDescribeNodeResult, error) {
	return call[DOMDescribeNodeResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c DOMDescribeNode) Send(session *cdp.Session) Pending[DOMDescribeNodeResult] {
	return Pending[DOMDescribeNodeResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c DOMDescribeNode) Then(session *cdp.Session, fn func(DOMDescribeNodeResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// DOMDescribeNodeResult is the answer to DOM.describeNode.
type DOMDescribeNodeResult struct {
	Node DOMNode `json:"node"`
}

// DOMGetDocument is the command DOM.getDocument.
type DOMGetDocument struct {
	Depth  *int `json:"depth,omitzero"`
	Pierce bool `json:"pierce,omitzero"`
}

// CommandName implements [Command].
func (DOMGetDocument) CommandName() string { return "DOM.getDocument" }

// Call sends the command and waits for its result.
func (c DOMGetDocument) Call(ctx context.Context, caller Caller) (DOMGetDocumentResult, error) {
	return call[DOMGetDocumentResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c DOMGetDocument) Send(session *cdp.Session) Pending[DOMGetDocumentResult] {
	return Pending[DOMGetDocumentResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c DOMGetDocument) Then(session *cdp.Session, fn func(DOMGetDocumentResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// DOMGetDocumentResult is the answer to DOM.getDocument.
type DOMGetDocumentResult struct {
	Root DOMNode `json:"root"`
}

// DOMGetFrameOwner is the command DOM.getFrameOwner.
type DOMGetFrameOwner struct {
	FrameID string `json:"frameId"`
}

// CommandName implements [Command].
func (DOMGetFrameOwner) CommandName() string { return "DOM.getFrameOwner" }

// Call sends the command and waits for its result.
func (c DOMGetFrameOwner) Call(ctx context.Context, caller Caller) (DOMGetFrameOwnerResult, error) {
	return call[DOMGetFrameOwnerResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c DOMGetFrameOwner) Send(session *cdp.Session) Pending[DOMGetFrameOwnerResult] {
	return Pending[DOMGetFrameOwnerResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c DOMGetFrameOwner) Then(session *cdp.Session, fn func(DOMGetFrameOwnerResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// DOMGetFrameOwnerResult is the answer to DOM.getFrameOwner.
type DOMGetFrameOwnerResult struct {
	BackendNodeID int `json:"backendNodeId"`
	NodeID        int `json:"nodeId,omitzero"`
}

// DOMResolveNode is the command DOM.resolveNode.
type DOMResolveNode struct {
	NodeID             int    `json:"nodeId,omitzero"`
	BackendNodeID      int    `json:"backendNodeId,omitzero"`
	ObjectGroup        string `json:"objectGroup,omitzero"`
	ExecutionContextID int    `json:"executionContextId,omitzero"`
}

// CommandName implements [Command].
func (DOMResolveNode) CommandName() string { return "DOM.resolveNode" }

// Call sends the command and waits for its result.
func (c DOMResolveNode) Call(ctx context.Context, caller Caller) (DOMResolveNodeResult, error) {
	return call[DOMResolveNodeResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c DOMResolveNode) Send(session *cdp.Session) Pending[DOMResolveNodeResult] {
	return Pending[DOMResolveNodeResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c DOMResolveNode) Then(session *cdp.Session, fn func(DOMResolveNodeResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// DOMResolveNodeResult is the answer to DOM.resolveNode.
type DOMResolveNodeResult struct {
	Object RuntimeRemoteObject `json:"object"`
}

// DOMSetFileInputFiles is the command DOM.setFileInputFiles.
type DOMSetFileInputFiles struct {
	Files         []string `json:"files"`
	NodeID        int      `json:"nodeId,omitzero"`
	BackendNodeID int      `json:"backendNodeId,omitzero"`
	ObjectID      string   `json:"objectId,omitzero"`
}

// CommandName implements [Command].
func (DOMSetFileInputFiles) CommandName() string { return "DOM.setFileInputFiles" }

// Call sends the command and waits until it is done.
func (c DOMSetFileInputFiles) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c DOMSetFileInputFiles) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c DOMSetFileInputFiles) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// DOMDebuggerGetEventListeners is the command DOMDebugger.getEventListeners.
type DOMDebuggerGetEventListeners struct {
	ObjectID string `json:"objectId"`
	Depth    *int   `json:"depth,omitzero"`
	Pierce   bool   `json:"pierce,omitzero"`
}

// CommandName implements [Command].
func (DOMDebuggerGetEventListeners) CommandName() string { return "DOMDebugger.getEventListeners" }

// Call sends the command and waits for its result.
func (c DOMDebuggerGetEventListeners) Call(ctx context.Context, caller Caller) (DOMDebuggerGetEventListenersResult, error) {
	return call[DOMDebuggerGetEventListenersResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c DOMDebuggerGetEventListeners) Send(session *cdp.Session) Pending[DOMDebuggerGetEventListenersResult] {
	return Pending[DOMDebuggerGetEventListenersResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c DOMDebuggerGetEventListeners) Then(session *cdp.Session, fn func(DOMDebuggerGetEventListenersResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// DOMDebuggerGetEventListenersResult is the answer to DOMDebugger.getEventListeners.
type DOMDebuggerGetEventListenersResult struct {
	Listeners []DOMDebuggerEventListener `json:"listeners"`
}

// EventDOMStorageDOMStorageItemAdded is the method of [DOMStorageDOMStorageItemAdded].
const EventDOMStorageDOMStorageItemAdded = "DOMStorage.domStorageItemAdded"

// DOMStorageDOMStorageItemAdded is the event DOMStorage.domStorageItemAdded.
type DOMStorageDOMStorageItemAdded struct {
	StorageID DOMStorageStorageID `json:"storageId"`
	Key       string              `json:"key"`
	NewValue  string              `json:"newValue"`
}

// EventDOMStorageDOMStorageItemRemoved is the method of [DOMStorageDOMStorageItemRemoved].
const EventDOMStorageDOMStorageItemRemoved = "DOMStorage.domStorageItemRemoved"

// DOMStorageDOMStorageItemRemoved is the event DOMStorage.domStorageItemRemoved.
type DOMStorageDOMStorageItemRemoved struct {
	StorageID DOMStorageStorageID `json:"storageId"`
	Key       string              `json:"key"`
}

// EventDOMStorageDOMStorageItemUpdated is the method of [DOMStorageDOMStorageItemUpdated].
const EventDOMStorageDOMStorageItemUpdated = "DOMStorage.domStorageItemUpdated"

// DOMStorageDOMStorageItemUpdated is the event DOMStorage.domStorageItemUpdated.
type DOMStorageDOMStorageItemUpdated struct {
	StorageID DOMStorageStorageID `json:"storageId"`
	Key       string              `json:"key"`
	OldValue  string              `json:"oldValue"`
	NewValue  string              `json:"newValue"`
}

// EventDOMStorageDOMStorageItemsCleared is the method of [DOMStorageDOMStorageItemsCleared].
const EventDOMStorageDOMStorageItemsCleared = "DOMStorage.domStorageItemsCleared"

// DOMStorageDOMStorageItemsCleared is the event DOMStorage.domStorageItemsCleared.
type DOMStorageDOMStorageItemsCleared struct {
	StorageID DOMStorageStorageID `json:"storageId"`
}

// DOMStorageEnable is the command DOMStorage.enable.
type DOMStorageEnable struct{}

// CommandName implements [Command].
func (DOMStorageEnable) CommandName() string { return "DOMStorage.enable" }

// Call sends the command and waits until it is done.
func (c DOMStorageEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c DOMStorageEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c DOMStorageEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationClearDeviceMetricsOverride is the command Emulation.clearDeviceMetricsOverride.
type EmulationClearDeviceMetricsOverride struct{}

// CommandName implements [Command].
func (EmulationClearDeviceMetricsOverride) CommandName() string {
	return "Emulation.clearDeviceMetricsOverride"
}

// Call sends the command and waits until it is done.
func (c EmulationClearDeviceMetricsOverride) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationClearDeviceMetricsOverride) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationClearDeviceMetricsOverride) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationClearGeolocationOverride is the command Emulation.clearGeolocationOverride.
type EmulationClearGeolocationOverride struct{}

// CommandName implements [Command].
func (EmulationClearGeolocationOverride) CommandName() string {
	return "Emulation.clearGeolocationOverride"
}

// Call sends the command and waits until it is done.
func (c EmulationClearGeolocationOverride) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationClearGeolocationOverride) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationClearGeolocationOverride) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationSetDeviceMetricsOverride is the command Emulation.setDeviceMetricsOverride.
type EmulationSetDeviceMetricsOverride struct {
	Width              int                         `json:"width"`
	Height             int                         `json:"height"`
	DeviceScaleFactor  float64                     `json:"deviceScaleFactor"`
	Mobile             bool                        `json:"mobile"`
	Scale              float64                     `json:"scale,omitzero"`
	ScreenWidth        int                         `json:"screenWidth,omitzero"`
	ScreenHeight       int                         `json:"screenHeight,omitzero"`
	PositionX          int                         `json:"positionX,omitzero"`
	PositionY          int                         `json:"positionY,omitzero"`
	DontSetVisibleSize bool                        `json:"dontSetVisibleSize,omitzero"`
	ScreenOrientation  *EmulationScreenOrientation `json:"screenOrientation,omitzero"`
	Viewport           *PageViewport               `json:"viewport,omitzero"`
	// One of: overlay classic default
	ScrollbarType                  string `json:"scrollbarType,omitzero"`
	ScreenOrientationLockEmulation bool   `json:"screenOrientationLockEmulation,omitzero"`
	// One of: enable default
	ViewportMeta string `json:"viewportMeta,omitzero"`
	// One of: mobile default
	TextLayoutMode string `json:"textLayoutMode,omitzero"`
}

// CommandName implements [Command].
func (EmulationSetDeviceMetricsOverride) CommandName() string {
	return "Emulation.setDeviceMetricsOverride"
}

// Call sends the command and waits until it is done.
func (c EmulationSetDeviceMetricsOverride) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationSetDeviceMetricsOverride) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationSetDeviceMetricsOverride) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationSetEmulatedMedia is the command Emulation.setEmulatedMedia.
type EmulationSetEmulatedMedia struct {
	Media    string                  `json:"media,omitzero"`
	Features []EmulationMediaFeature `json:"features,omitzero"`
}

// CommandName implements [Command].
func (EmulationSetEmulatedMedia) CommandName() string { return "Emulation.setEmulatedMedia" }

// Call sends the command and waits until it is done.
func (c EmulationSetEmulatedMedia) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationSetEmulatedMedia) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationSetEmulatedMedia) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationSetFocusEmulationEnabled is the command Emulation.setFocusEmulationEnabled.
type EmulationSetFocusEmulationEnabled struct {
	Enabled bool `json:"enabled"`
}

// CommandName implements [Command].
func (EmulationSetFocusEmulationEnabled) CommandName() string {
	return "Emulation.setFocusEmulationEnabled"
}

// Call sends the command and waits until it is done.
func (c EmulationSetFocusEmulationEnabled) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationSetFocusEmulationEnabled) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationSetFocusEmulationEnabled) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationSetGeolocationOverride is the command Emulation.setGeolocationOverride.
type EmulationSetGeolocationOverride struct {
	Latitude         *float64 `json:"latitude,omitzero"`
	Longitude        *float64 `json:"longitude,omitzero"`
	Accuracy         *float64 `json:"accuracy,omitzero"`
	Altitude         *float64 `json:"altitude,omitzero"`
	AltitudeAccuracy *float64 `json:"altitudeAccuracy,omitzero"`
	Heading          *float64 `json:"heading,omitzero"`
	Speed            *float64 `json:"speed,omitzero"`
}

// CommandName implements [Command].
func (EmulationSetGeolocationOverride) CommandName() string {
	return "Emulation.setGeolocationOverride"
}

// Call sends the command and waits until it is done.
func (c EmulationSetGeolocationOverride) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationSetGeolocationOverride) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationSetGeolocationOverride) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationSetScriptExecutionDisabled is the command Emulation.setScriptExecutionDisabled.
type EmulationSetScriptExecutionDisabled struct {
	Value bool `json:"value"`
}

// CommandName implements [Command].
func (EmulationSetScriptExecutionDisabled) CommandName() string {
	return "Emulation.setScriptExecutionDisabled"
}

// Call sends the command and waits until it is done.
func (c EmulationSetScriptExecutionDisabled) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationSetScriptExecutionDisabled) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationSetScriptExecutionDisabled) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationSetTimezoneOverride is the command Emulation.setTimezoneOverride.
type EmulationSetTimezoneOverride struct {
	TimezoneID string `json:"timezoneId"`
}

// CommandName implements [Command].
func (EmulationSetTimezoneOverride) CommandName() string { return "Emulation.setTimezoneOverride" }

// Call sends the command and waits until it is done.
func (c EmulationSetTimezoneOverride) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationSetTimezoneOverride) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationSetTimezoneOverride) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationSetTouchEmulationEnabled is the command Emulation.setTouchEmulationEnabled.
type EmulationSetTouchEmulationEnabled struct {
	Enabled        bool `json:"enabled"`
	MaxTouchPoints int  `json:"maxTouchPoints,omitzero"`
}

// CommandName implements [Command].
func (EmulationSetTouchEmulationEnabled) CommandName() string {
	return "Emulation.setTouchEmulationEnabled"
}

// Call sends the command and waits until it is done.
func (c EmulationSetTouchEmulationEnabled) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationSetTouchEmulationEnabled) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationSetTouchEmulationEnabled) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EmulationSetUserAgentOverride is the command Emulation.setUserAgentOverride.
type EmulationSetUserAgentOverride struct {
	UserAgent      string `json:"userAgent"`
	AcceptLanguage string `json:"acceptLanguage,omitzero"`
	Platform       string `json:"platform,omitzero"`
}

// CommandName implements [Command].
func (EmulationSetUserAgentOverride) CommandName() string { return "Emulation.setUserAgentOverride" }

// Call sends the command and waits until it is done.
func (c EmulationSetUserAgentOverride) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c EmulationSetUserAgentOverride) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c EmulationSetUserAgentOverride) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// ExtensionsLoadUnpacked is the command Extensions.loadUnpacked.
type ExtensionsLoadUnpacked struct {
	Path              string `json:"path"`
	EnableInIncognito bool   `json:"enableInIncognito,omitzero"`
}

// CommandName implements [Command].
func (ExtensionsLoadUnpacked) CommandName() string { return "Extensions.loadUnpacked" }

// Call sends the command and waits for its result.
func (c ExtensionsLoadUnpacked) Call(ctx context.Context, caller Caller) (ExtensionsLoadUnpackedResult, error) {
	return call[ExtensionsLoadUnpackedResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c ExtensionsLoadUnpacked) Send(session *cdp.Session) Pending[ExtensionsLoadUnpackedResult] {
	return Pending[ExtensionsLoadUnpackedResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c ExtensionsLoadUnpacked) Then(session *cdp.Session, fn func(ExtensionsLoadUnpackedResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// ExtensionsLoadUnpackedResult is the answer to Extensions.loadUnpacked.
type ExtensionsLoadUnpackedResult struct {
	ID string `json:"id"`
}

// EventFetchAuthRequired is the method of [FetchAuthRequired].
const EventFetchAuthRequired = "Fetch.authRequired"

// FetchAuthRequired is the event Fetch.authRequired.
type FetchAuthRequired struct {
	RequestID string         `json:"requestId"`
	Request   NetworkRequest `json:"request"`
	FrameID   string         `json:"frameId"`
	// One of: Document Stylesheet Image Media Font Script TextTrack XHR Fetch Prefetch EventSource WebSocket Manifest SignedExchange
	// Ping CSPViolationReport Preflight FedCM EmailVerification Other
	ResourceType  string             `json:"resourceType"`
	AuthChallenge FetchAuthChallenge `json:"authChallenge"`
}

// FetchContinueRequest is the command Fetch.continueRequest.
type FetchContinueRequest struct {
	RequestID         string             `json:"requestId"`
	URL               string             `json:"url,omitzero"`
	Method            string             `json:"method,omitzero"`
	PostData          []byte             `json:"postData,omitzero"`
	Headers           []FetchHeaderEntry `json:"headers,omitzero"`
	InterceptResponse bool               `json:"interceptResponse,omitzero"`
}

// CommandName implements [Command].
func (FetchContinueRequest) CommandName() string { return "Fetch.continueRequest" }

// Call sends the command and waits until it is done.
func (c FetchContinueRequest) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c FetchContinueRequest) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c FetchContinueRequest) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// FetchContinueWithAuth is the command Fetch.continueWithAuth.
type FetchContinueWithAuth struct {
	RequestID             string                     `json:"requestId"`
	AuthChallengeResponse FetchAuthChallengeResponse `json:"authChallengeResponse"`
}

// CommandName implements [Command].
func (FetchContinueWithAuth) CommandName() string { return "Fetch.continueWithAuth" }

// Call sends the command and waits until it is done.
func (c FetchContinueWithAuth) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c FetchContinueWithAuth) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c FetchContinueWithAuth) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// FetchDisable is the command Fetch.disable.
type FetchDisable struct{}

// CommandName implements [Command].
func (FetchDisable) CommandName() string { return "Fetch.disable" }

// Call sends the command and waits until it is done.
func (c FetchDisable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c FetchDisable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c FetchDisable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// FetchEnable is the command Fetch.enable.
type FetchEnable struct {
	Patterns           []FetchRequestPattern `json:"patterns,omitzero"`
	HandleAuthRequests bool                  `json:"handleAuthRequests,omitzero"`
}

// CommandName implements [Command].
func (FetchEnable) CommandName() string { return "Fetch.enable" }

// Call sends the command and waits until it is done.
func (c FetchEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c FetchEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c FetchEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// FetchFailRequest is the command Fetch.failRequest.
type FetchFailRequest struct {
	RequestID string `json:"requestId"`
	// One of: Failed Aborted TimedOut AccessDenied ConnectionClosed ConnectionReset ConnectionRefused ConnectionAborted
	// ConnectionFailed NameNotResolved InternetDisconnected AddressUnreachable BlockedByClient BlockedByResponse
	ErrorReason string `json:"errorReason"`
}

// CommandName implements [Command].
func (FetchFailRequest) CommandName() string { return "Fetch.failRequest" }

// Call sends the command and waits until it is done.
func (c FetchFailRequest) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c FetchFailRequest) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c FetchFailRequest) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// FetchFulfillRequest is the command Fetch.fulfillRequest.
type FetchFulfillRequest struct {
	RequestID             string             `json:"requestId"`
	ResponseCode          int                `json:"responseCode"`
	ResponseHeaders       []FetchHeaderEntry `json:"responseHeaders,omitzero"`
	BinaryResponseHeaders []byte             `json:"binaryResponseHeaders,omitzero"`
	Body                  []byte             `json:"body,omitzero"`
	ResponsePhrase        string             `json:"responsePhrase,omitzero"`
}

// CommandName implements [Command].
func (FetchFulfillRequest) CommandName() string { return "Fetch.fulfillRequest" }

// Call sends the command and waits until it is done.
func (c FetchFulfillRequest) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c FetchFulfillRequest) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c FetchFulfillRequest) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// FetchGetResponseBody is the command Fetch.getResponseBody.
type FetchGetResponseBody struct {
	RequestID string `json:"requestId"`
}

// CommandName implements [Command].
func (FetchGetResponseBody) CommandName() string { return "Fetch.getResponseBody" }

// Call sends the command and waits for its result.
func (c FetchGetResponseBody) Call(ctx context.Context, caller Caller) (FetchGetResponseBodyResult, error) {
	return call[FetchGetResponseBodyResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c FetchGetResponseBody) Send(session *cdp.Session) Pending[FetchGetResponseBodyResult] {
	return Pending[FetchGetResponseBodyResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c FetchGetResponseBody) Then(session *cdp.Session, fn func(FetchGetResponseBodyResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// FetchGetResponseBodyResult is the answer to Fetch.getResponseBody.
type FetchGetResponseBodyResult struct {
	Body          string `json:"body"`
	Base64Encoded bool   `json:"base64Encoded"`
}

// EventFetchRequestPaused is the method of [FetchRequestPaused].
const EventFetchRequestPaused = "Fetch.requestPaused"

// FetchRequestPaused is the event Fetch.requestPaused.
type FetchRequestPaused struct {
	RequestID string         `json:"requestId"`
	Request   NetworkRequest `json:"request"`
	FrameID   string         `json:"frameId"`
	// One of: Document Stylesheet Image Media Font Script TextTrack XHR Fetch Prefetch EventSource WebSocket Manifest SignedExchange
	// Ping CSPViolationReport Preflight FedCM EmailVerification Other
	ResourceType string `json:"resourceType"`
	// One of: Failed Aborted TimedOut AccessDenied ConnectionClosed ConnectionReset ConnectionRefused ConnectionAborted
	// ConnectionFailed NameNotResolved InternetDisconnected AddressUnreachable BlockedByClient BlockedByResponse
	ResponseErrorReason string             `json:"responseErrorReason,omitzero"`
	ResponseStatusCode  int                `json:"responseStatusCode,omitzero"`
	ResponseStatusText  string             `json:"responseStatusText,omitzero"`
	ResponseHeaders     []FetchHeaderEntry `json:"responseHeaders,omitzero"`
	NetworkID           string             `json:"networkId,omitzero"`
	RedirectedRequestID string             `json:"redirectedRequestId,omitzero"`
}

// IOClose is the command IO.close.
type IOClose struct {
	Handle string `json:"handle"`
}

// CommandName implements [Command].
func (IOClose) CommandName() string { return "IO.close" }

// Call sends the command and waits until it is done.
func (c IOClose) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c IOClose) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c IOClose) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// IORead is the command IO.read.
type IORead struct {
	Handle string `json:"handle"`
	Offset *int   `json:"offset,omitzero"`
	Size   int    `json:"size,omitzero"`
}

// CommandName implements [Command].
func (IORead) CommandName() string { return "IO.read" }

// Call sends the command and waits for its result.
func (c IORead) Call(ctx context.Context, caller Caller) (IOReadResult, error) {
	return call[IOReadResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c IORead) Send(session *cdp.Session) Pending[IOReadResult] {
	return Pending[IOReadResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c IORead) Then(session *cdp.Session, fn func(IOReadResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// IOReadResult is the answer to IO.read.
type IOReadResult struct {
	Base64Encoded bool   `json:"base64Encoded,omitzero"`
	Data          string `json:"data"`
	EOF           bool   `json:"eof"`
}

// IOResolveBlob is the command IO.resolveBlob.
type IOResolveBlob struct {
	ObjectID string `json:"objectId"`
}

// CommandName implements [Command].
func (IOResolveBlob) CommandName() string { return "IO.resolveBlob" }

// Call sends the command and waits for its result.
func (c IOResolveBlob) Call(ctx context.Context, caller Caller) (IOResolveBlobResult, error) {
	return call[IOResolveBlobResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c IOResolveBlob) Send(session *cdp.Session) Pending[IOResolveBlobResult] {
	return Pending[IOResolveBlobResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c IOResolveBlob) Then(session *cdp.Session, fn func(IOResolveBlobResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// IOResolveBlobResult is the answer to IO.resolveBlob.
type IOResolveBlobResult struct {
	UUID string `json:"uuid"`
}

// InputDispatchDragEvent is the command Input.dispatchDragEvent.
type InputDispatchDragEvent struct {
	// One of: dragEnter dragOver drop dragCancel
	Type      string        `json:"type"`
	X         float64       `json:"x"`
	Y         float64       `json:"y"`
	Data      InputDragData `json:"data"`
	Modifiers int           `json:"modifiers,omitzero"`
}

// CommandName implements [Command].
func (InputDispatchDragEvent) CommandName() string { return "Input.dispatchDragEvent" }

// Call sends the command and waits until it is done.
func (c InputDispatchDragEvent) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c InputDispatchDragEvent) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c InputDispatchDragEvent) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// InputDispatchKeyEvent is the command Input.dispatchKeyEvent.
type InputDispatchKeyEvent struct {
	// One of: keyDown keyUp rawKeyDown char
	Type                  string   `json:"type"`
	Modifiers             int      `json:"modifiers,omitzero"`
	Timestamp             float64  `json:"timestamp,omitzero"`
	Text                  string   `json:"text,omitzero"`
	UnmodifiedText        string   `json:"unmodifiedText,omitzero"`
	KeyIdentifier         string   `json:"keyIdentifier,omitzero"`
	Code                  string   `json:"code,omitzero"`
	Key                   string   `json:"key,omitzero"`
	WindowsVirtualKeyCode int      `json:"windowsVirtualKeyCode,omitzero"`
	NativeVirtualKeyCode  int      `json:"nativeVirtualKeyCode,omitzero"`
	AutoRepeat            bool     `json:"autoRepeat,omitzero"`
	IsKeypad              bool     `json:"isKeypad,omitzero"`
	IsSystemKey           bool     `json:"isSystemKey,omitzero"`
	Location              int      `json:"location,omitzero"`
	Commands              []string `json:"commands,omitzero"`
}

// CommandName implements [Command].
func (InputDispatchKeyEvent) CommandName() string { return "Input.dispatchKeyEvent" }

// Call sends the command and waits until it is done.
func (c InputDispatchKeyEvent) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c InputDispatchKeyEvent) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c InputDispatchKeyEvent) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// InputDispatchMouseEvent is the command Input.dispatchMouseEvent.
type InputDispatchMouseEvent struct {
	// One of: mousePressed mouseReleased mouseMoved mouseWheel
	Type      string  `json:"type"`
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	Modifiers int     `json:"modifiers,omitzero"`
	Timestamp float64 `json:"timestamp,omitzero"`
	// One of: none left middle right back forward
	Button             string   `json:"button,omitzero"`
	Buttons            int      `json:"buttons,omitzero"`
	ClickCount         int      `json:"clickCount,omitzero"`
	Force              float64  `json:"force,omitzero"`
	TangentialPressure float64  `json:"tangentialPressure,omitzero"`
	TiltX              float64  `json:"tiltX,omitzero"`
	TiltY              float64  `json:"tiltY,omitzero"`
	Twist              int      `json:"twist,omitzero"`
	DeltaX             *float64 `json:"deltaX,omitzero"`
	DeltaY             *float64 `json:"deltaY,omitzero"`
	// One of: mouse pen
	PointerType string `json:"pointerType,omitzero"`
}

// CommandName implements [Command].
func (InputDispatchMouseEvent) CommandName() string { return "Input.dispatchMouseEvent" }

// Call sends the command and waits until it is done.
func (c InputDispatchMouseEvent) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c InputDispatchMouseEvent) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c InputDispatchMouseEvent) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventInputDragIntercepted is the method of [InputDragIntercepted].
const EventInputDragIntercepted = "Input.dragIntercepted"

// InputDragIntercepted is the event Input.dragIntercepted.
type InputDragIntercepted struct {
	Data InputDragData `json:"data"`
}

// InputIMESetComposition is the command Input.imeSetComposition.
type InputIMESetComposition struct {
	Text             string `json:"text"`
	SelectionStart   int    `json:"selectionStart"`
	SelectionEnd     int    `json:"selectionEnd"`
	ReplacementStart *int   `json:"replacementStart,omitzero"`
	ReplacementEnd   *int   `json:"replacementEnd,omitzero"`
}

// CommandName implements [Command].
func (InputIMESetComposition) CommandName() string { return "Input.imeSetComposition" }

// Call sends the command and waits until it is done.
func (c InputIMESetComposition) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c InputIMESetComposition) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c InputIMESetComposition) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// InputInsertText is the command Input.insertText.
type InputInsertText struct {
	Text string `json:"text"`
}

// CommandName implements [Command].
func (InputInsertText) CommandName() string { return "Input.insertText" }

// Call sends the command and waits until it is done.
func (c InputInsertText) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c InputInsertText) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c InputInsertText) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// InputSetInterceptDrags is the command Input.setInterceptDrags.
type InputSetInterceptDrags struct {
	Enabled bool `json:"enabled"`
}

// CommandName implements [Command].
func (InputSetInterceptDrags) CommandName() string { return "Input.setInterceptDrags" }

// Call sends the command and waits until it is done.
func (c InputSetInterceptDrags) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c InputSetInterceptDrags) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c InputSetInterceptDrags) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventInspectorTargetCrashed is the method of [InspectorTargetCrashed].
const EventInspectorTargetCrashed = "Inspector.targetCrashed"

// InspectorTargetCrashed is the event Inspector.targetCrashed.
type InspectorTargetCrashed struct{}

// EventInspectorWorkerScriptLoaded is the method of [InspectorWorkerScriptLoaded].
const EventInspectorWorkerScriptLoaded = "Inspector.workerScriptLoaded"

// InspectorWorkerScriptLoaded is the event Inspector.workerScriptLoaded.
type InspectorWorkerScriptLoaded struct{}

// EventNetworkDataReceived is the method of [NetworkDataReceived].
const EventNetworkDataReceived = "Network.dataReceived"

// NetworkDataReceived is the event Network.dataReceived.
type NetworkDataReceived struct {
	RequestID         string  `json:"requestId"`
	Timestamp         float64 `json:"timestamp"`
	DataLength        int     `json:"dataLength"`
	EncodedDataLength int     `json:"encodedDataLength"`
	Data              []byte  `json:"data,omitzero"`
}

// NetworkDeleteCookies is the command Network.deleteCookies.
type NetworkDeleteCookies struct {
	Name         string                     `json:"name"`
	URL          string                     `json:"url,omitzero"`
	Domain       string                     `json:"domain,omitzero"`
	Path         string                     `json:"path,omitzero"`
	PartitionKey *NetworkCookiePartitionKey `json:"partitionKey,omitzero"`
}

// CommandName implements [Command].
func (NetworkDeleteCookies) CommandName() string { return "Network.deleteCookies" }

// Call sends the command and waits until it is done.
func (c NetworkDeleteCookies) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c NetworkDeleteCookies) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkDeleteCookies) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// NetworkEmulateNetworkConditions is the command Network.emulateNetworkConditions.
type NetworkEmulateNetworkConditions struct {
	Offline            bool    `json:"offline"`
	Latency            float64 `json:"latency"`
	DownloadThroughput float64 `json:"downloadThroughput"`
	UploadThroughput   float64 `json:"uploadThroughput"`
	// One of: none cellular2g cellular3g cellular4g bluetooth ethernet wifi wimax other
	ConnectionType    string  `json:"connectionType,omitzero"`
	PacketLoss        float64 `json:"packetLoss,omitzero"`
	PacketQueueLength int     `json:"packetQueueLength,omitzero"`
	PacketReordering  bool    `json:"packetReordering,omitzero"`
}

// CommandName implements [Command].
func (NetworkEmulateNetworkConditions) CommandName() string {
	return "Network.emulateNetworkConditions"
}

// Call sends the command and waits until it is done.
func (c NetworkEmulateNetworkConditions) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c NetworkEmulateNetworkConditions) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkEmulateNetworkConditions) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// NetworkEmulateNetworkConditionsByRule is the command Network.emulateNetworkConditionsByRule.
type NetworkEmulateNetworkConditionsByRule struct {
	Offline                     bool                       `json:"offline,omitzero"`
	EmulateOfflineServiceWorker bool                       `json:"emulateOfflineServiceWorker,omitzero"`
	MatchedNetworkConditions    []NetworkNetworkConditions `json:"matchedNetworkConditions"`
	BlockP2P                    bool                       `json:"blockP2P,omitzero"`
}

// CommandName implements [Command].
func (NetworkEmulateNetworkConditionsByRule) CommandName() string {
	return "Network.emulateNetworkConditionsByRule"
}

// Call sends the command and waits for its result.
func (c NetworkEmulateNetworkConditionsByRule) Call(ctx context.Context, caller Caller) (NetworkEmulateNetworkConditionsByRuleResult, error) {
	return call[NetworkEmulateNetworkConditionsByRuleResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c NetworkEmulateNetworkConditionsByRule) Send(session *cdp.Session) Pending[NetworkEmulateNetworkConditionsByRuleResult] {
	return Pending[NetworkEmulateNetworkConditionsByRuleResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkEmulateNetworkConditionsByRule) Then(session *cdp.Session, fn func(NetworkEmulateNetworkConditionsByRuleResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// NetworkEmulateNetworkConditionsByRuleResult is the answer to Network.emulateNetworkConditionsByRule.
type NetworkEmulateNetworkConditionsByRuleResult struct {
	RuleIDs []string `json:"ruleIds"`
}

// NetworkEnable is the command Network.enable.
type NetworkEnable struct {
	MaxTotalBufferSize        int  `json:"maxTotalBufferSize,omitzero"`
	MaxResourceBufferSize     int  `json:"maxResourceBufferSize,omitzero"`
	MaxPostDataSize           int  `json:"maxPostDataSize,omitzero"`
	ReportDirectSocketTraffic bool `json:"reportDirectSocketTraffic,omitzero"`
	EnableDurableMessages     bool `json:"enableDurableMessages,omitzero"`
}

// CommandName implements [Command].
func (NetworkEnable) CommandName() string { return "Network.enable" }

// Call sends the command and waits until it is done.
func (c NetworkEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c NetworkEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventNetworkEventSourceMessageReceived is the method of [NetworkEventSourceMessageReceived].
const EventNetworkEventSourceMessageReceived = "Network.eventSourceMessageReceived"

// NetworkEventSourceMessageReceived is the event Network.eventSourceMessageReceived.
type NetworkEventSourceMessageReceived struct {
	RequestID string  `json:"requestId"`
	Timestamp float64 `json:"timestamp"`
	EventName string  `json:"eventName"`
	EventID   string  `json:"eventId"`
	Data      string  `json:"data"`
}

// NetworkGetAllCookies is the command Network.getAllCookies.
type NetworkGetAllCookies struct{}

// CommandName implements [Command].
func (NetworkGetAllCookies) CommandName() string { return "Network.getAllCookies" }

// Call sends the command and waits for its result.
func (c NetworkGetAllCookies) Call(ctx context.Context, caller Caller) (NetworkGetAllCookiesResult, error) {
	return call[NetworkGetAllCookiesResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c NetworkGetAllCookies) Send(session *cdp.Session) Pending[NetworkGetAllCookiesResult] {
	return Pending[NetworkGetAllCookiesResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkGetAllCookies) Then(session *cdp.Session, fn func(NetworkGetAllCookiesResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// NetworkGetAllCookiesResult is the answer to Network.getAllCookies.
type NetworkGetAllCookiesResult struct {
	Cookies []NetworkCookie `json:"cookies"`
}

// NetworkGetCookies is the command Network.getCookies.
type NetworkGetCookies struct {
	URLs []string `json:"urls,omitzero"`
}

// CommandName implements [Command].
func (NetworkGetCookies) CommandName() string { return "Network.getCookies" }

// Call sends the command and waits for its result.
func (c NetworkGetCookies) Call(ctx context.Context, caller Caller) (NetworkGetCookiesResult, error) {
	return call[NetworkGetCookiesResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c NetworkGetCookies) Send(session *cdp.Session) Pending[NetworkGetCookiesResult] {
	return Pending[NetworkGetCookiesResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkGetCookies) Then(session *cdp.Session, fn func(NetworkGetCookiesResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// NetworkGetCookiesResult is the answer to Network.getCookies.
type NetworkGetCookiesResult struct {
	Cookies []NetworkCookie `json:"cookies"`
}

// NetworkGetResponseBody is the command Network.getResponseBody.
type NetworkGetResponseBody struct {
	RequestID string `json:"requestId"`
}

// CommandName implements [Command].
func (NetworkGetResponseBody) CommandName() string { return "Network.getResponseBody" }

// Call sends the command and waits for its result.
func (c NetworkGetResponseBody) Call(ctx context.Context, caller Caller) (NetworkGetResponseBodyResult, error) {
	return call[NetworkGetResponseBodyResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c NetworkGetResponseBody) Send(session *cdp.Session) Pending[NetworkGetResponseBodyResult] {
	return Pending[NetworkGetResponseBodyResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkGetResponseBody) Then(session *cdp.Session, fn func(NetworkGetResponseBodyResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// NetworkGetResponseBodyResult is the answer to Network.getResponseBody.
type NetworkGetResponseBodyResult struct {
	Body          string `json:"body"`
	Base64Encoded bool   `json:"base64Encoded"`
}

// EventNetworkLoadingFailed is the method of [NetworkLoadingFailed].
const EventNetworkLoadingFailed = "Network.loadingFailed"

// NetworkLoadingFailed is the event Network.loadingFailed.
type NetworkLoadingFailed struct {
	RequestID string  `json:"requestId"`
	Timestamp float64 `json:"timestamp"`
	// One of: Document Stylesheet Image Media Font Script TextTrack XHR Fetch Prefetch EventSource WebSocket Manifest SignedExchange
	// Ping CSPViolationReport Preflight FedCM EmailVerification Other
	Type      string `json:"type"`
	ErrorText string `json:"errorText"`
	Canceled  bool   `json:"canceled,omitzero"`
	// One of: other csp mixed-content origin inspector integrity subresource-filter content-type
	// coep-frame-resource-needs-coep-header coop-sandboxed-iframe-cannot-navigate-to-coop-page corp-not-same-origin
	// corp-not-same-origin-after-defaulted-to-same-origin-by-coep corp-not-same-origin-after-defaulted-to-same-origin-by-dip
	// corp-not-same-origin-after-defaulted-to-same-origin-by-coep-and-dip corp-not-same-site sri-message-signature-mismatch
	BlockedReason   string                  `json:"blockedReason,omitzero"`
	CorsErrorStatus *NetworkCorsErrorStatus `json:"corsErrorStatus,omitzero"`
}

// EventNetworkLoadingFinished is the method of [NetworkLoadingFinished].
const EventNetworkLoadingFinished = "Network.loadingFinished"

// NetworkLoadingFinished is the event Network.loadingFinished.
type NetworkLoadingFinished struct {
	RequestID         string  `json:"requestId"`
	Timestamp         float64 `json:"timestamp"`
	EncodedDataLength float64 `json:"encodedDataLength"`
	EncodedBodyLength float64 `json:"encodedBodyLength,omitzero"`
}

// EventNetworkRequestWillBeSent is the method of [NetworkRequestWillBeSent].
const EventNetworkRequestWillBeSent = "Network.requestWillBeSent"

// NetworkRequestWillBeSent is the event Network.requestWillBeSent.
type NetworkRequestWillBeSent struct {
	RequestID            string           `json:"requestId"`
	LoaderID             string           `json:"loaderId"`
	DocumentURL          string           `json:"documentURL"`
	Request              NetworkRequest   `json:"request"`
	Timestamp            float64          `json:"timestamp"`
	WallTime             float64          `json:"wallTime"`
	Initiator            NetworkInitiator `json:"initiator"`
	RedirectHasExtraInfo bool             `json:"redirectHasExtraInfo"`
	RedirectResponse     *NetworkResponse `json:"redirectResponse,omitzero"`
	// One of: Document Stylesheet Image Media Font Script TextTrack XHR Fetch Prefetch EventSource WebSocket Manifest SignedExchange
	// Ping CSPViolationReport Preflight FedCM EmailVerification Other
	Type           string `json:"type,omitzero"`
	FrameID        string `json:"frameId,omitzero"`
	HasUserGesture bool   `json:"hasUserGesture,omitzero"`
	// One of: Blocking InBodyParserBlocking NonBlocking NonBlockingDynamic PotentiallyBlocking
	RenderBlockingBehavior string `json:"renderBlockingBehavior,omitzero"`
}

// EventNetworkRequestWillBeSentExtraInfo is the method of [NetworkRequestWillBeSentExtraInfo].
const EventNetworkRequestWillBeSentExtraInfo = "Network.requestWillBeSentExtraInfo"

// NetworkRequestWillBeSentExtraInfo is the event Network.requestWillBeSentExtraInfo.
type NetworkRequestWillBeSentExtraInfo struct {
	RequestID                     string            `json:"requestId"`
	Headers                       map[string]string `json:"headers"`
	SiteHasCookieInOtherPartition bool              `json:"siteHasCookieInOtherPartition,omitzero"`
	AppliedNetworkConditionsID    string            `json:"appliedNetworkConditionsId,omitzero"`
}

// EventNetworkResponseReceived is the method of [NetworkResponseReceived].
const EventNetworkResponseReceived = "Network.responseReceived"

// NetworkResponseReceived is the event Network.responseReceived.
type NetworkResponseReceived struct {
	RequestID string  `json:"requestId"`
	LoaderID  string  `json:"loaderId"`
	Timestamp float64 `json:"timestamp"`
	// One of: Document Stylesheet Image Media Font Script TextTrack XHR Fetch Prefetch EventSource WebSocket Manifest SignedExchange
	// Ping CSPViolationReport Preflight FedCM EmailVerification Other
	Type         string          `json:"type"`
	Response     NetworkResponse `json:"response"`
	HasExtraInfo bool            `json:"hasExtraInfo"`
	FrameID      string          `json:"frameId,omitzero"`
}

// EventNetworkResponseReceivedExtraInfo is the method of [NetworkResponseReceivedExtraInfo].
const EventNetworkResponseReceivedExtraInfo = "Network.responseReceivedExtraInfo"

// NetworkResponseReceivedExtraInfo is the event Network.responseReceivedExtraInfo.
type NetworkResponseReceivedExtraInfo struct {
	RequestID string            `json:"requestId"`
	Headers   map[string]string `json:"headers"`
	// One of: Loopback Local Public Unknown
	ResourceIPAddressSpace   string                     `json:"resourceIPAddressSpace"`
	StatusCode               int                        `json:"statusCode"`
	HeadersText              string                     `json:"headersText,omitzero"`
	CookiePartitionKey       *NetworkCookiePartitionKey `json:"cookiePartitionKey,omitzero"`
	CookiePartitionKeyOpaque bool                       `json:"cookiePartitionKeyOpaque,omitzero"`
}

// NetworkSetBypassServiceWorker is the command Network.setBypassServiceWorker.
type NetworkSetBypassServiceWorker struct {
	Bypass bool `json:"bypass"`
}

// CommandName implements [Command].
func (NetworkSetBypassServiceWorker) CommandName() string { return "Network.setBypassServiceWorker" }

// Call sends the command and waits until it is done.
func (c NetworkSetBypassServiceWorker) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c NetworkSetBypassServiceWorker) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkSetBypassServiceWorker) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// NetworkSetCacheDisabled is the command Network.setCacheDisabled.
type NetworkSetCacheDisabled struct {
	CacheDisabled bool `json:"cacheDisabled"`
}

// CommandName implements [Command].
func (NetworkSetCacheDisabled) CommandName() string { return "Network.setCacheDisabled" }

// Call sends the command and waits until it is done.
func (c NetworkSetCacheDisabled) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c NetworkSetCacheDisabled) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkSetCacheDisabled) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// NetworkSetCookies is the command Network.setCookies.
type NetworkSetCookies struct {
	Cookies []NetworkCookieParam `json:"cookies"`
}

// CommandName implements [Command].
func (NetworkSetCookies) CommandName() string { return "Network.setCookies" }

// Call sends the command and waits until it is done.
func (c NetworkSetCookies) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c NetworkSetCookies) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkSetCookies) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// NetworkSetExtraHTTPHeaders is the command Network.setExtraHTTPHeaders.
type NetworkSetExtraHTTPHeaders struct {
	Headers map[string]string `json:"headers"`
}

// CommandName implements [Command].
func (NetworkSetExtraHTTPHeaders) CommandName() string { return "Network.setExtraHTTPHeaders" }

// Call sends the command and waits until it is done.
func (c NetworkSetExtraHTTPHeaders) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c NetworkSetExtraHTTPHeaders) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c NetworkSetExtraHTTPHeaders) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventNetworkWebSocketClosed is the method of [NetworkWebSocketClosed].
const EventNetworkWebSocketClosed = "Network.webSocketClosed"

// NetworkWebSocketClosed is the event Network.webSocketClosed.
type NetworkWebSocketClosed struct {
	RequestID string  `json:"requestId"`
	Timestamp float64 `json:"timestamp"`
}

// EventNetworkWebSocketCreated is the method of [NetworkWebSocketCreated].
const EventNetworkWebSocketCreated = "Network.webSocketCreated"

// NetworkWebSocketCreated is the event Network.webSocketCreated.
type NetworkWebSocketCreated struct {
	RequestID string            `json:"requestId"`
	URL       string            `json:"url"`
	Initiator *NetworkInitiator `json:"initiator,omitzero"`
}

// EventNetworkWebSocketFrameReceived is the method of [NetworkWebSocketFrameReceived].
const EventNetworkWebSocketFrameReceived = "Network.webSocketFrameReceived"

// NetworkWebSocketFrameReceived is the event Network.webSocketFrameReceived.
type NetworkWebSocketFrameReceived struct {
	RequestID string                `json:"requestId"`
	Timestamp float64               `json:"timestamp"`
	Response  NetworkWebSocketFrame `json:"response"`
}

// EventNetworkWebSocketFrameSent is the method of [NetworkWebSocketFrameSent].
const EventNetworkWebSocketFrameSent = "Network.webSocketFrameSent"

// NetworkWebSocketFrameSent is the event Network.webSocketFrameSent.
type NetworkWebSocketFrameSent struct {
	RequestID string                `json:"requestId"`
	Timestamp float64               `json:"timestamp"`
	Response  NetworkWebSocketFrame `json:"response"`
}

// PageAddScriptToEvaluateOnNewDocument is the command Page.addScriptToEvaluateOnNewDocument.
type PageAddScriptToEvaluateOnNewDocument struct {
	Source                string `json:"source"`
	WorldName             string `json:"worldName,omitzero"`
	IncludeCommandLineAPI bool   `json:"includeCommandLineAPI,omitzero"`
	RunImmediately        bool   `json:"runImmediately,omitzero"`
}

// CommandName implements [Command].
func (PageAddScriptToEvaluateOnNewDocument) CommandName() string {
	return "Page.addScriptToEvaluateOnNewDocument"
}

// Call sends the command and waits for its result.
func (c PageAddScriptToEvaluateOnNewDocument) Call(ctx context.Context, caller Caller) (PageAddScriptToEvaluateOnNewDocumentResult, error) {
	return call[PageAddScriptToEvaluateOnNewDocumentResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PageAddScriptToEvaluateOnNewDocument) Send(session *cdp.Session) Pending[PageAddScriptToEvaluateOnNewDocumentResult] {
	return Pending[PageAddScriptToEvaluateOnNewDocumentResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PageAddScriptToEvaluateOnNewDocument) Then(session *cdp.Session, fn func(PageAddScriptToEvaluateOnNewDocumentResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PageAddScriptToEvaluateOnNewDocumentResult is the answer to Page.addScriptToEvaluateOnNewDocument.
type PageAddScriptToEvaluateOnNewDocumentResult struct {
	Identifier string `json:"identifier"`
}

// PageCaptureScreenshot is the command Page.captureScreenshot.
type PageCaptureScreenshot struct {
	// One of: jpeg png webp
	Format                string        `json:"format,omitzero"`
	Quality               *int          `json:"quality,omitzero"`
	Clip                  *PageViewport `json:"clip,omitzero"`
	FromSurface           *bool         `json:"fromSurface,omitzero"`
	CaptureBeyondViewport bool          `json:"captureBeyondViewport,omitzero"`
	OptimizeForSpeed      bool          `json:"optimizeForSpeed,omitzero"`
}

// CommandName implements [Command].
func (PageCaptureScreenshot) CommandName() string { return "Page.captureScreenshot" }

// Call sends the command and waits for its result.
func (c PageCaptureScreenshot) Call(ctx context.Context, caller Caller) (PageCaptureScreenshotResult, error) {
	return call[PageCaptureScreenshotResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PageCaptureScreenshot) Send(session *cdp.Session) Pending[PageCaptureScreenshotResult] {
	return Pending[PageCaptureScreenshotResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PageCaptureScreenshot) Then(session *cdp.Session, fn func(PageCaptureScreenshotResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PageCaptureScreenshotResult is the answer to Page.captureScreenshot.
type PageCaptureScreenshotResult struct {
	Data []byte `json:"data"`
}

// PageClose is the command Page.close.
type PageClose struct{}

// CommandName implements [Command].
func (PageClose) CommandName() string { return "Page.close" }

// Call sends the command and waits until it is done.
func (c PageClose) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageClose) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageClose) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PageCreateIsolatedWorld is the command Page.createIsolatedWorld.
type PageCreateIsolatedWorld struct {
	FrameID               string `json:"frameId"`
	WorldName             string `json:"worldName,omitzero"`
	GrantUniveralAccess   bool   `json:"grantUniveralAccess,omitzero"`
	ContentSecurityPolicy string `json:"contentSecurityPolicy,omitzero"`
	SandboxWorld          bool   `json:"sandboxWorld,omitzero"`
}

// CommandName implements [Command].
func (PageCreateIsolatedWorld) CommandName() string { return "Page.createIsolatedWorld" }

// Call sends the command and waits for its result.
func (c PageCreateIsolatedWorld) Call(ctx context.Context, caller Caller) (PageCreateIsolatedWorldResult, error) {
	return call[PageCreateIsolatedWorldResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PageCreateIsolatedWorld) Send(session *cdp.Session) Pending[PageCreateIsolatedWorldResult] {
	return Pending[PageCreateIsolatedWorldResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PageCreateIsolatedWorld) Then(session *cdp.Session, fn func(PageCreateIsolatedWorldResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PageCreateIsolatedWorldResult is the answer to Page.createIsolatedWorld.
type PageCreateIsolatedWorldResult struct {
	ExecutionContextID int `json:"executionContextId"`
}

// PageEnable is the command Page.enable.
type PageEnable struct {
	EnableFileChooserOpenedEvent bool `json:"enableFileChooserOpenedEvent,omitzero"`
}

// CommandName implements [Command].
func (PageEnable) CommandName() string { return "Page.enable" }

// Call sends the command and waits until it is done.
func (c PageEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventPageFileChooserOpened is the method of [PageFileChooserOpened].
const EventPageFileChooserOpened = "Page.fileChooserOpened"

// PageFileChooserOpened is the event Page.fileChooserOpened.
type PageFileChooserOpened struct {
	FrameID string `json:"frameId"`
	// One of: selectSingle selectMultiple
	Mode          string `json:"mode"`
	BackendNodeID int    `json:"backendNodeId,omitzero"`
	// One of: openFile saveFile directory
	Type      string `json:"type,omitzero"`
	RequestID string `json:"requestId,omitzero"`
}

// EventPageFrameAttached is the method of [PageFrameAttached].
const EventPageFrameAttached = "Page.frameAttached"

// PageFrameAttached is the event Page.frameAttached.
type PageFrameAttached struct {
	FrameID       string `json:"frameId"`
	ParentFrameID string `json:"parentFrameId"`
}

// EventPageFrameDetached is the method of [PageFrameDetached].
const EventPageFrameDetached = "Page.frameDetached"

// PageFrameDetached is the event Page.frameDetached.
type PageFrameDetached struct {
	FrameID string `json:"frameId"`
	// One of: remove swap
	Reason string `json:"reason"`
}

// EventPageFrameNavigated is the method of [PageFrameNavigated].
const EventPageFrameNavigated = "Page.frameNavigated"

// PageFrameNavigated is the event Page.frameNavigated.
type PageFrameNavigated struct {
	Frame PageFrame `json:"frame"`
	// One of: Navigation BackForwardCacheRestore
	Type string `json:"type"`
}

// EventPageFrameRequestedNavigation is the method of [PageFrameRequestedNavigation].
const EventPageFrameRequestedNavigation = "Page.frameRequestedNavigation"

// PageFrameRequestedNavigation is the event Page.frameRequestedNavigation.
type PageFrameRequestedNavigation struct {
	FrameID string `json:"frameId"`
	// One of: anchorClick formSubmissionGet formSubmissionPost httpHeaderRefresh initialFrameNavigation metaTagRefresh other
	// pageBlockInterstitial reload scriptInitiated
	Reason string `json:"reason"`
	URL    string `json:"url"`
	// One of: currentTab newTab newWindow download
	Disposition string `json:"disposition"`
}

// EventPageFrameStartedNavigating is the method of [PageFrameStartedNavigating].
const EventPageFrameStartedNavigating = "Page.frameStartedNavigating"

// PageFrameStartedNavigating is the event Page.frameStartedNavigating.
type PageFrameStartedNavigating struct {
	FrameID  string `json:"frameId"`
	URL      string `json:"url"`
	LoaderID string `json:"loaderId"`
	// One of: reload reloadBypassingCache restore restoreWithPost historySameDocument historyDifferentDocument sameDocument
	// differentDocument
	NavigationType string `json:"navigationType"`
}

// EventPageFrameStoppedLoading is the method of [PageFrameStoppedLoading].
const EventPageFrameStoppedLoading = "Page.frameStoppedLoading"

// PageFrameStoppedLoading is the event Page.frameStoppedLoading.
type PageFrameStoppedLoading struct {
	FrameID string `json:"frameId"`
}

// PageGetFrameTree is the command Page.getFrameTree.
type PageGetFrameTree struct{}

// CommandName implements [Command].
func (PageGetFrameTree) CommandName() string { return "Page.getFrameTree" }

// Call sends the command and waits for its result.
func (c PageGetFrameTree) Call(ctx context.Context, caller Caller) (PageGetFrameTreeResult, error) {
	return call[PageGetFrameTreeResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PageGetFrameTree) Send(session *cdp.Session) Pending[PageGetFrameTreeResult] {
	return Pending[PageGetFrameTreeResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PageGetFrameTree) Then(session *cdp.Session, fn func(PageGetFrameTreeResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PageGetFrameTreeResult is the answer to Page.getFrameTree.
type PageGetFrameTreeResult struct {
	FrameTree PageFrameTree `json:"frameTree"`
}

// PageGetLayoutMetrics is the command Page.getLayoutMetrics.
type PageGetLayoutMetrics struct{}

// CommandName implements [Command].
func (PageGetLayoutMetrics) CommandName() string { return "Page.getLayoutMetrics" }

// Call sends the command and waits for its result.
func (c PageGetLayoutMetrics) Call(ctx context.Context, caller Caller) (PageGetLayoutMetricsResult, error) {
	return call[PageGetLayoutMetricsResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PageGetLayoutMetrics) Send(session *cdp.Session) Pending[PageGetLayoutMetricsResult] {
	return Pending[PageGetLayoutMetricsResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PageGetLayoutMetrics) Then(session *cdp.Session, fn func(PageGetLayoutMetricsResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PageGetLayoutMetricsResult is the answer to Page.getLayoutMetrics.
type PageGetLayoutMetricsResult struct {
	LayoutViewport    PageLayoutViewport `json:"layoutViewport"`
	VisualViewport    PageVisualViewport `json:"visualViewport"`
	ContentSize       DOMRect            `json:"contentSize"`
	CSSLayoutViewport PageLayoutViewport `json:"cssLayoutViewport"`
	CSSVisualViewport PageVisualViewport `json:"cssVisualViewport"`
	CSSContentSize    DOMRect            `json:"cssContentSize"`
}

// PageGetNavigationHistory is the command Page.getNavigationHistory.
type PageGetNavigationHistory struct{}

// CommandName implements [Command].
func (PageGetNavigationHistory) CommandName() string { return "Page.getNavigationHistory" }

// Call sends the command and waits for its result.
func (c PageGetNavigationHistory) Call(ctx context.Context, caller Caller) (PageGetNavigationHistoryResult, error) {
	return call[PageGetNavigationHistoryResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PageGetNavigationHistory) Send(session *cdp.Session) Pending[PageGetNavigationHistoryResult] {
	return Pending[PageGetNavigationHistoryResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PageGetNavigationHistory) Then(session *cdp.Session, fn func(PageGetNavigationHistoryResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PageGetNavigationHistoryResult is the answer to Page.getNavigationHistory.
type PageGetNavigationHistoryResult struct {
	CurrentIndex int                   `json:"currentIndex"`
	Entries      []PageNavigationEntry `json:"entries"`
}

// PageHandleJavaScriptDialog is the command Page.handleJavaScriptDialog.
type PageHandleJavaScriptDialog struct {
	Accept     bool    `json:"accept"`
	PromptText *string `json:"promptText,omitzero"`
}

// CommandName implements [Command].
func (PageHandleJavaScriptDialog) CommandName() string { return "Page.handleJavaScriptDialog" }

// Call sends the command and waits until it is done.
func (c PageHandleJavaScriptDialog) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageHandleJavaScriptDialog) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageHandleJavaScriptDialog) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventPageJavascriptDialogClosed is the method of [PageJavascriptDialogClosed].
const EventPageJavascriptDialogClosed = "Page.javascriptDialogClosed"

// PageJavascriptDialogClosed is the event Page.javascriptDialogClosed.
type PageJavascriptDialogClosed struct {
	FrameID   string `json:"frameId"`
	Result    bool   `json:"result"`
	UserInput string `json:"userInput"`
}

// EventPageJavascriptDialogOpening is the method of [PageJavascriptDialogOpening].
const EventPageJavascriptDialogOpening = "Page.javascriptDialogOpening"

// PageJavascriptDialogOpening is the event Page.javascriptDialogOpening.
type PageJavascriptDialogOpening struct {
	URL     string `json:"url"`
	FrameID string `json:"frameId"`
	Message string `json:"message"`
	// One of: alert confirm prompt beforeunload
	Type              string `json:"type"`
	HasBrowserHandler bool   `json:"hasBrowserHandler"`
	DefaultPrompt     string `json:"defaultPrompt,omitzero"`
}

// EventPageLifecycleEvent is the method of [PageLifecycleEvent].
const EventPageLifecycleEvent = "Page.lifecycleEvent"

// PageLifecycleEvent is the event Page.lifecycleEvent.
type PageLifecycleEvent struct {
	FrameID   string  `json:"frameId"`
	LoaderID  string  `json:"loaderId"`
	Name      string  `json:"name"`
	Timestamp float64 `json:"timestamp"`
}

// PageNavigate is the command Page.navigate.
type PageNavigate struct {
	URL      string `json:"url"`
	Referrer string `json:"referrer,omitzero"`
	// One of: link typed address_bar auto_bookmark auto_subframe manual_subframe generated auto_toplevel form_submit reload keyword
	// keyword_generated other
	TransitionType string `json:"transitionType,omitzero"`
	FrameID        string `json:"frameId,omitzero"`
	// One of: noReferrer noReferrerWhenDowngrade origin originWhenCrossOrigin sameOrigin strictOrigin strictOriginWhenCrossOrigin
	// unsafeUrl
	ReferrerPolicy string `json:"referrerPolicy,omitzero"`
}

// CommandName implements [Command].
func (PageNavigate) CommandName() string { return "Page.navigate" }

// Call sends the command and waits for its result.
func (c PageNavigate) Call(ctx context.Context, caller Caller) (PageNavigateResult, error) {
	return call[PageNavigateResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PageNavigate) Send(session *cdp.Session) Pending[PageNavigateResult] {
	return Pending[PageNavigateResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PageNavigate) Then(session *cdp.Session, fn func(PageNavigateResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PageNavigateResult is the answer to Page.navigate.
type PageNavigateResult struct {
	FrameID    string `json:"frameId"`
	LoaderID   string `json:"loaderId,omitzero"`
	ErrorText  string `json:"errorText,omitzero"`
	IsDownload bool   `json:"isDownload,omitzero"`
}

// PageNavigateToHistoryEntry is the command Page.navigateToHistoryEntry.
type PageNavigateToHistoryEntry struct {
	EntryID int `json:"entryId"`
}

// CommandName implements [Command].
func (PageNavigateToHistoryEntry) CommandName() string { return "Page.navigateToHistoryEntry" }

// Call sends the command and waits until it is done.
func (c PageNavigateToHistoryEntry) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageNavigateToHistoryEntry) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageNavigateToHistoryEntry) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventPageNavigatedWithinDocument is the method of [PageNavigatedWithinDocument].
const EventPageNavigatedWithinDocument = "Page.navigatedWithinDocument"

// PageNavigatedWithinDocument is the event Page.navigatedWithinDocument.
type PageNavigatedWithinDocument struct {
	FrameID string `json:"frameId"`
	URL     string `json:"url"`
	// One of: fragment historyApi other
	NavigationType string `json:"navigationType"`
}

// PagePrintToPDF is the command Page.printToPDF.
type PagePrintToPDF struct {
	Landscape           bool     `json:"landscape,omitzero"`
	DisplayHeaderFooter bool     `json:"displayHeaderFooter,omitzero"`
	PrintBackground     bool     `json:"printBackground,omitzero"`
	Scale               *float64 `json:"scale,omitzero"`
	PaperWidth          *float64 `json:"paperWidth,omitzero"`
	PaperHeight         *float64 `json:"paperHeight,omitzero"`
	MarginTop           *float64 `json:"marginTop,omitzero"`
	MarginBottom        *float64 `json:"marginBottom,omitzero"`
	MarginLeft          *float64 `json:"marginLeft,omitzero"`
	MarginRight         *float64 `json:"marginRight,omitzero"`
	PageRanges          string   `json:"pageRanges,omitzero"`
	HeaderTemplate      string   `json:"headerTemplate,omitzero"`
	FooterTemplate      string   `json:"footerTemplate,omitzero"`
	PreferCSSPageSize   bool     `json:"preferCSSPageSize,omitzero"`
	// One of: ReturnAsBase64 ReturnAsStream
	TransferMode            string `json:"transferMode,omitzero"`
	GenerateTaggedPDF       bool   `json:"generateTaggedPDF,omitzero"`
	GenerateDocumentOutline bool   `json:"generateDocumentOutline,omitzero"`
}

// CommandName implements [Command].
func (PagePrintToPDF) CommandName() string { return "Page.printToPDF" }

// Call sends the command and waits for its result.
func (c PagePrintToPDF) Call(ctx context.Context, caller Caller) (PagePrintToPDFResult, error) {
	return call[PagePrintToPDFResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PagePrintToPDF) Send(session *cdp.Session) Pending[PagePrintToPDFResult] {
	return Pending[PagePrintToPDFResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PagePrintToPDF) Then(session *cdp.Session, fn func(PagePrintToPDFResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PagePrintToPDFResult is the answer to Page.printToPDF.
type PagePrintToPDFResult struct {
	Data   []byte `json:"data"`
	Stream string `json:"stream,omitzero"`
}

// PageReload is the command Page.reload.
type PageReload struct {
	IgnoreCache            bool   `json:"ignoreCache,omitzero"`
	ScriptToEvaluateOnLoad string `json:"scriptToEvaluateOnLoad,omitzero"`
	LoaderID               string `json:"loaderId,omitzero"`
	CheckForRepost         bool   `json:"checkForRepost,omitzero"`
}

// CommandName implements [Command].
func (PageReload) CommandName() string { return "Page.reload" }

// Call sends the command and waits until it is done.
func (c PageReload) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageReload) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageReload) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PageRemoveScriptToEvaluateOnNewDocument is the command Page.removeScriptToEvaluateOnNewDocument.
type PageRemoveScriptToEvaluateOnNewDocument struct {
	Identifier string `json:"identifier"`
}

// CommandName implements [Command].
func (PageRemoveScriptToEvaluateOnNewDocument) CommandName() string {
	return "Page.removeScriptToEvaluateOnNewDocument"
}

// Call sends the command and waits until it is done.
func (c PageRemoveScriptToEvaluateOnNewDocument) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageRemoveScriptToEvaluateOnNewDocument) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageRemoveScriptToEvaluateOnNewDocument) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventPageScreencastFrame is the method of [PageScreencastFrame].
const EventPageScreencastFrame = "Page.screencastFrame"

// PageScreencastFrame is the event Page.screencastFrame.
type PageScreencastFrame struct {
	Data      []byte                      `json:"data"`
	Metadata  PageScreencastFrameMetadata `json:"metadata"`
	SessionID int                         `json:"sessionId"`
}

// PageScreencastFrameAck is the command Page.screencastFrameAck.
type PageScreencastFrameAck struct {
	SessionID int `json:"sessionId"`
}

// CommandName implements [Command].
func (PageScreencastFrameAck) CommandName() string { return "Page.screencastFrameAck" }

// Call sends the command and waits until it is done.
func (c PageScreencastFrameAck) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageScreencastFrameAck) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageScreencastFrameAck) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PageSetInterceptFileChooserDialog is the command Page.setInterceptFileChooserDialog.
type PageSetInterceptFileChooserDialog struct {
	Enabled bool `json:"enabled"`
	Cancel  bool `json:"cancel,omitzero"`
	// One of: handle cancel
	Mode string `json:"mode,omitzero"`
}

// CommandName implements [Command].
func (PageSetInterceptFileChooserDialog) CommandName() string {
	return "Page.setInterceptFileChooserDialog"
}

// Call sends the command and waits until it is done.
func (c PageSetInterceptFileChooserDialog) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageSetInterceptFileChooserDialog) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageSetInterceptFileChooserDialog) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PageSetLifecycleEventsEnabled is the command Page.setLifecycleEventsEnabled.
type PageSetLifecycleEventsEnabled struct {
	Enabled bool `json:"enabled"`
}

// CommandName implements [Command].
func (PageSetLifecycleEventsEnabled) CommandName() string { return "Page.setLifecycleEventsEnabled" }

// Call sends the command and waits until it is done.
func (c PageSetLifecycleEventsEnabled) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageSetLifecycleEventsEnabled) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageSetLifecycleEventsEnabled) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PageSetPrerenderingAllowed is the command Page.setPrerenderingAllowed.
type PageSetPrerenderingAllowed struct {
	IsAllowed bool `json:"isAllowed"`
}

// CommandName implements [Command].
func (PageSetPrerenderingAllowed) CommandName() string { return "Page.setPrerenderingAllowed" }

// Call sends the command and waits until it is done.
func (c PageSetPrerenderingAllowed) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageSetPrerenderingAllowed) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageSetPrerenderingAllowed) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PageStartScreencast is the command Page.startScreencast.
type PageStartScreencast struct {
	// One of: jpeg png
	Format            string `json:"format,omitzero"`
	Quality           *int   `json:"quality,omitzero"`
	MaxWidth          int    `json:"maxWidth,omitzero"`
	MaxHeight         int    `json:"maxHeight,omitzero"`
	EveryNthFrame     int    `json:"everyNthFrame,omitzero"`
	MaxFramesInFlight *int   `json:"maxFramesInFlight,omitzero"`
	SendLastFrame     bool   `json:"sendLastFrame,omitzero"`
}

// CommandName implements [Command].
func (PageStartScreencast) CommandName() string { return "Page.startScreencast" }

// Call sends the command and waits until it is done.
func (c PageStartScreencast) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageStartScreencast) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageStartScreencast) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PageStopLoading is the command Page.stopLoading.
type PageStopLoading struct{}

// CommandName implements [Command].
func (PageStopLoading) CommandName() string { return "Page.stopLoading" }

// Call sends the command and waits until it is done.
func (c PageStopLoading) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageStopLoading) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageStopLoading) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PageStopScreencast is the command Page.stopScreencast.
type PageStopScreencast struct{}

// CommandName implements [Command].
func (PageStopScreencast) CommandName() string { return "Page.stopScreencast" }

// Call sends the command and waits until it is done.
func (c PageStopScreencast) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PageStopScreencast) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PageStopScreencast) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventPageWindowOpen is the method of [PageWindowOpen].
const EventPageWindowOpen = "Page.windowOpen"

// PageWindowOpen is the event Page.windowOpen.
type PageWindowOpen struct {
	URL            string   `json:"url"`
	WindowName     string   `json:"windowName"`
	WindowFeatures []string `json:"windowFeatures"`
	UserGesture    bool     `json:"userGesture"`
}

// PerformanceEnable is the command Performance.enable.
type PerformanceEnable struct {
	// One of: timeTicks threadTicks
	TimeDomain string `json:"timeDomain,omitzero"`
}

// CommandName implements [Command].
func (PerformanceEnable) CommandName() string { return "Performance.enable" }

// Call sends the command and waits until it is done.
func (c PerformanceEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c PerformanceEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c PerformanceEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// PerformanceGetMetrics is the command Performance.getMetrics.
type PerformanceGetMetrics struct{}

// CommandName implements [Command].
func (PerformanceGetMetrics) CommandName() string { return "Performance.getMetrics" }

// Call sends the command and waits for its result.
func (c PerformanceGetMetrics) Call(ctx context.Context, caller Caller) (PerformanceGetMetricsResult, error) {
	return call[PerformanceGetMetricsResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c PerformanceGetMetrics) Send(session *cdp.Session) Pending[PerformanceGetMetricsResult] {
	return Pending[PerformanceGetMetricsResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c PerformanceGetMetrics) Then(session *cdp.Session, fn func(PerformanceGetMetricsResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// PerformanceGetMetricsResult is the answer to Performance.getMetrics.
type PerformanceGetMetricsResult struct {
	Metrics []PerformanceMetric `json:"metrics"`
}

// RuntimeAddBinding is the command Runtime.addBinding.
type RuntimeAddBinding struct {
	Name                 string `json:"name"`
	ExecutionContextID   int    `json:"executionContextId,omitzero"`
	ExecutionContextName string `json:"executionContextName,omitzero"`
}

// CommandName implements [Command].
func (RuntimeAddBinding) CommandName() string { return "Runtime.addBinding" }

// Call sends the command and waits until it is done.
func (c RuntimeAddBinding) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c RuntimeAddBinding) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeAddBinding) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventRuntimeBindingCalled is the method of [RuntimeBindingCalled].
const EventRuntimeBindingCalled = "Runtime.bindingCalled"

// RuntimeBindingCalled is the event Runtime.bindingCalled.
type RuntimeBindingCalled struct {
	Name               string `json:"name"`
	Payload            string `json:"payload"`
	ExecutionContextID int    `json:"executionContextId"`
}

// RuntimeCallFunctionOn is the command Runtime.callFunctionOn.
type RuntimeCallFunctionOn struct {
	FunctionDeclaration  string                       `json:"functionDeclaration"`
	ObjectID             string                       `json:"objectId,omitzero"`
	Arguments            []RuntimeCallArgument        `json:"arguments,omitzero"`
	Silent               bool                         `json:"silent,omitzero"`
	ReturnByValue        bool                         `json:"returnByValue,omitzero"`
	GeneratePreview      bool                         `json:"generatePreview,omitzero"`
	UserGesture          bool                         `json:"userGesture,omitzero"`
	AwaitPromise         bool                         `json:"awaitPromise,omitzero"`
	ExecutionContextID   int                          `json:"executionContextId,omitzero"`
	ObjectGroup          string                       `json:"objectGroup,omitzero"`
	ThrowOnSideEffect    bool                         `json:"throwOnSideEffect,omitzero"`
	UniqueContextID      string                       `json:"uniqueContextId,omitzero"`
	SerializationOptions *RuntimeSerializationOptions `json:"serializationOptions,omitzero"`
}

// CommandName implements [Command].
func (RuntimeCallFunctionOn) CommandName() string { return "Runtime.callFunctionOn" }

// Call sends the command and waits for its result.
func (c RuntimeCallFunctionOn) Call(ctx context.Context, caller Caller) (RuntimeCallFunctionOnResult, error) {
	return call[RuntimeCallFunctionOnResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c RuntimeCallFunctionOn) Send(session *cdp.Session) Pending[RuntimeCallFunctionOnResult] {
	return Pending[RuntimeCallFunctionOnResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeCallFunctionOn) Then(session *cdp.Session, fn func(RuntimeCallFunctionOnResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// RuntimeCallFunctionOnResult is the answer to Runtime.callFunctionOn.
type RuntimeCallFunctionOnResult struct {
	Result           RuntimeRemoteObject      `json:"result"`
	ExceptionDetails *RuntimeExceptionDetails `json:"exceptionDetails,omitzero"`
}

// EventRuntimeConsoleAPICalled is the method of [RuntimeConsoleAPICalled].
const EventRuntimeConsoleAPICalled = "Runtime.consoleAPICalled"

// RuntimeConsoleAPICalled is the event Runtime.consoleAPICalled.
type RuntimeConsoleAPICalled struct {
	// One of: log debug info error warning dir dirxml table trace clear startGroup startGroupCollapsed endGroup assert profile
	// profileEnd count timeEnd
	Type               string                `json:"type"`
	Args               []RuntimeRemoteObject `json:"args"`
	ExecutionContextID int                   `json:"executionContextId"`
	Timestamp          float64               `json:"timestamp"`
	StackTrace         *RuntimeStackTrace    `json:"stackTrace,omitzero"`
	Context            string                `json:"context,omitzero"`
}

// RuntimeDisable is the command Runtime.disable.
type RuntimeDisable struct{}

// CommandName implements [Command].
func (RuntimeDisable) CommandName() string { return "Runtime.disable" }

// Call sends the command and waits until it is done.
func (c RuntimeDisable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c RuntimeDisable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeDisable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// RuntimeEnable is the command Runtime.enable.
type RuntimeEnable struct{}

// CommandName implements [Command].
func (RuntimeEnable) CommandName() string { return "Runtime.enable" }

// Call sends the command and waits until it is done.
func (c RuntimeEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c RuntimeEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// RuntimeEvaluate is the command Runtime.evaluate.
type RuntimeEvaluate struct {
	Expression                  string                       `json:"expression"`
	ObjectGroup                 string                       `json:"objectGroup,omitzero"`
	IncludeCommandLineAPI       bool                         `json:"includeCommandLineAPI,omitzero"`
	Silent                      bool                         `json:"silent,omitzero"`
	ContextID                   int                          `json:"contextId,omitzero"`
	ReturnByValue               bool                         `json:"returnByValue,omitzero"`
	GeneratePreview             bool                         `json:"generatePreview,omitzero"`
	UserGesture                 bool                         `json:"userGesture,omitzero"`
	AwaitPromise                bool                         `json:"awaitPromise,omitzero"`
	ThrowOnSideEffect           bool                         `json:"throwOnSideEffect,omitzero"`
	Timeout                     float64                      `json:"timeout,omitzero"`
	DisableBreaks               bool                         `json:"disableBreaks,omitzero"`
	ReplMode                    bool                         `json:"replMode,omitzero"`
	AllowUnsafeEvalBlockedByCSP *bool                        `json:"allowUnsafeEvalBlockedByCSP,omitzero"`
	UniqueContextID             string                       `json:"uniqueContextId,omitzero"`
	SerializationOptions        *RuntimeSerializationOptions `json:"serializationOptions,omitzero"`
}

// CommandName implements [Command].
func (RuntimeEvaluate) CommandName() string { return "Runtime.evaluate" }

// Call sends the command and waits for its result.
func (c RuntimeEvaluate) Call(ctx context.Context, caller Caller) (RuntimeEvaluateResult, error) {
	return call[RuntimeEvaluateResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c RuntimeEvaluate) Send(session *cdp.Session) Pending[RuntimeEvaluateResult] {
	return Pending[RuntimeEvaluateResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeEvaluate) Then(session *cdp.Session, fn func(RuntimeEvaluateResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// RuntimeEvaluateResult is the answer to Runtime.evaluate.
type RuntimeEvaluateResult struct {
	Result           RuntimeRemoteObject      `json:"result"`
	ExceptionDetails *RuntimeExceptionDetails `json:"exceptionDetails,omitzero"`
}

// EventRuntimeExceptionThrown is the method of [RuntimeExceptionThrown].
const EventRuntimeExceptionThrown = "Runtime.exceptionThrown"

// RuntimeExceptionThrown is the event Runtime.exceptionThrown.
type RuntimeExceptionThrown struct {
	Timestamp        float64                 `json:"timestamp"`
	ExceptionDetails RuntimeExceptionDetails `json:"exceptionDetails"`
}

// RuntimeGetProperties is the command Runtime.getProperties.
type RuntimeGetProperties struct {
	ObjectID                 string `json:"objectId"`
	OwnProperties            bool   `json:"ownProperties,omitzero"`
	AccessorPropertiesOnly   bool   `json:"accessorPropertiesOnly,omitzero"`
	GeneratePreview          bool   `json:"generatePreview,omitzero"`
	NonIndexedPropertiesOnly bool   `json:"nonIndexedPropertiesOnly,omitzero"`
}

// CommandName implements [Command].
func (RuntimeGetProperties) CommandName() string { return "Runtime.getProperties" }

// Call sends the command and waits for its result.
func (c RuntimeGetProperties) Call(ctx context.Context, caller Caller) (RuntimeGetPropertiesResult, error) {
	return call[RuntimeGetPropertiesResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c RuntimeGetProperties) Send(session *cdp.Session) Pending[RuntimeGetPropertiesResult] {
	return Pending[RuntimeGetPropertiesResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeGetProperties) Then(session *cdp.Session, fn func(RuntimeGetPropertiesResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// RuntimeGetPropertiesResult is the answer to Runtime.getProperties.
type RuntimeGetPropertiesResult struct {
	Result             []RuntimePropertyDescriptor         `json:"result"`
	InternalProperties []RuntimeInternalPropertyDescriptor `json:"internalProperties,omitzero"`
	PrivateProperties  []RuntimePrivatePropertyDescriptor  `json:"privateProperties,omitzero"`
	ExceptionDetails   *RuntimeExceptionDetails            `json:"exceptionDetails,omitzero"`
}

// RuntimeReleaseObject is the command Runtime.releaseObject.
type RuntimeReleaseObject struct {
	ObjectID string `json:"objectId"`
}

// CommandName implements [Command].
func (RuntimeReleaseObject) CommandName() string { return "Runtime.releaseObject" }

// Call sends the command and waits until it is done.
func (c RuntimeReleaseObject) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c RuntimeReleaseObject) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeReleaseObject) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// RuntimeReleaseObjectGroup is the command Runtime.releaseObjectGroup.
type RuntimeReleaseObjectGroup struct {
	ObjectGroup string `json:"objectGroup"`
}

// CommandName implements [Command].
func (RuntimeReleaseObjectGroup) CommandName() string { return "Runtime.releaseObjectGroup" }

// Call sends the command and waits until it is done.
func (c RuntimeReleaseObjectGroup) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c RuntimeReleaseObjectGroup) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeReleaseObjectGroup) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// RuntimeRemoveBinding is the command Runtime.removeBinding.
type RuntimeRemoveBinding struct {
	Name string `json:"name"`
}

// CommandName implements [Command].
func (RuntimeRemoveBinding) CommandName() string { return "Runtime.removeBinding" }

// Call sends the command and waits until it is done.
func (c RuntimeRemoveBinding) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c RuntimeRemoveBinding) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeRemoveBinding) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// RuntimeRunIfWaitingForDebugger is the command Runtime.runIfWaitingForDebugger.
type RuntimeRunIfWaitingForDebugger struct{}

// CommandName implements [Command].
func (RuntimeRunIfWaitingForDebugger) CommandName() string { return "Runtime.runIfWaitingForDebugger" }

// Call sends the command and waits until it is done.
func (c RuntimeRunIfWaitingForDebugger) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c RuntimeRunIfWaitingForDebugger) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeRunIfWaitingForDebugger) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// RuntimeTerminateExecution is the command Runtime.terminateExecution.
type RuntimeTerminateExecution struct{}

// CommandName implements [Command].
func (RuntimeTerminateExecution) CommandName() string { return "Runtime.terminateExecution" }

// Call sends the command and waits until it is done.
func (c RuntimeTerminateExecution) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c RuntimeTerminateExecution) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c RuntimeTerminateExecution) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// ServiceWorkerEnable is the command ServiceWorker.enable.
type ServiceWorkerEnable struct{}

// CommandName implements [Command].
func (ServiceWorkerEnable) CommandName() string { return "ServiceWorker.enable" }

// Call sends the command and waits until it is done.
func (c ServiceWorkerEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c ServiceWorkerEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c ServiceWorkerEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// ServiceWorkerStopAllWorkers is the command ServiceWorker.stopAllWorkers.
type ServiceWorkerStopAllWorkers struct{}

// CommandName implements [Command].
func (ServiceWorkerStopAllWorkers) CommandName() string { return "ServiceWorker.stopAllWorkers" }

// Call sends the command and waits until it is done.
func (c ServiceWorkerStopAllWorkers) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c ServiceWorkerStopAllWorkers) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c ServiceWorkerStopAllWorkers) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventServiceWorkerWorkerVersionUpdated is the method of [ServiceWorkerWorkerVersionUpdated].
const EventServiceWorkerWorkerVersionUpdated = "ServiceWorker.workerVersionUpdated"

// ServiceWorkerWorkerVersionUpdated is the event ServiceWorker.workerVersionUpdated.
type ServiceWorkerWorkerVersionUpdated struct {
	Versions []ServiceWorkerServiceWorkerVersion `json:"versions"`
}

// StorageClearCookies is the command Storage.clearCookies.
type StorageClearCookies struct {
	BrowserContextID string `json:"browserContextId,omitzero"`
}

// CommandName implements [Command].
func (StorageClearCookies) CommandName() string { return "Storage.clearCookies" }

// Call sends the command and waits until it is done.
func (c StorageClearCookies) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c StorageClearCookies) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c StorageClearCookies) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// StorageGetCookies is the command Storage.getCookies.
type StorageGetCookies struct {
	BrowserContextID string `json:"browserContextId,omitzero"`
}

// CommandName implements [Command].
func (StorageGetCookies) CommandName() string { return "Storage.getCookies" }

// Call sends the command and waits for its result.
func (c StorageGetCookies) Call(ctx context.Context, caller Caller) (StorageGetCookiesResult, error) {
	return call[StorageGetCookiesResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c StorageGetCookies) Send(session *cdp.Session) Pending[StorageGetCookiesResult] {
	return Pending[StorageGetCookiesResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c StorageGetCookies) Then(session *cdp.Session, fn func(StorageGetCookiesResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// StorageGetCookiesResult is the answer to Storage.getCookies.
type StorageGetCookiesResult struct {
	Cookies []NetworkCookie `json:"cookies"`
}

// EventStorageIndexedDBContentUpdated is the method of [StorageIndexedDBContentUpdated].
const EventStorageIndexedDBContentUpdated = "Storage.indexedDBContentUpdated"

// StorageIndexedDBContentUpdated is the event Storage.indexedDBContentUpdated.
type StorageIndexedDBContentUpdated struct {
	Origin          string `json:"origin"`
	StorageKey      string `json:"storageKey"`
	BucketID        string `json:"bucketId"`
	DatabaseName    string `json:"databaseName"`
	ObjectStoreName string `json:"objectStoreName"`
}

// EventStorageIndexedDBListUpdated is the method of [StorageIndexedDBListUpdated].
const EventStorageIndexedDBListUpdated = "Storage.indexedDBListUpdated"

// StorageIndexedDBListUpdated is the event Storage.indexedDBListUpdated.
type StorageIndexedDBListUpdated struct {
	Origin     string `json:"origin"`
	StorageKey string `json:"storageKey"`
	BucketID   string `json:"bucketId"`
}

// StorageSetCookies is the command Storage.setCookies.
type StorageSetCookies struct {
	Cookies          []NetworkCookieParam `json:"cookies"`
	BrowserContextID string               `json:"browserContextId,omitzero"`
}

// CommandName implements [Command].
func (StorageSetCookies) CommandName() string { return "Storage.setCookies" }

// Call sends the command and waits until it is done.
func (c StorageSetCookies) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c StorageSetCookies) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c StorageSetCookies) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// StorageTrackIndexedDBForStorageKey is the command Storage.trackIndexedDBForStorageKey.
type StorageTrackIndexedDBForStorageKey struct {
	StorageKey string `json:"storageKey"`
}

// CommandName implements [Command].
func (StorageTrackIndexedDBForStorageKey) CommandName() string {
	return "Storage.trackIndexedDBForStorageKey"
}

// Call sends the command and waits until it is done.
func (c StorageTrackIndexedDBForStorageKey) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c StorageTrackIndexedDBForStorageKey) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c StorageTrackIndexedDBForStorageKey) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// TargetActivateTarget is the command Target.activateTarget.
type TargetActivateTarget struct {
	TargetID string `json:"targetId"`
}

// CommandName implements [Command].
func (TargetActivateTarget) CommandName() string { return "Target.activateTarget" }

// Call sends the command and waits until it is done.
func (c TargetActivateTarget) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c TargetActivateTarget) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c TargetActivateTarget) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// TargetAttachToBrowserTarget is the command Target.attachToBrowserTarget.
type TargetAttachToBrowserTarget struct{}

// CommandName implements [Command].
func (TargetAttachToBrowserTarget) CommandName() string { return "Target.attachToBrowserTarget" }

// Call sends the command and waits for its result.
func (c TargetAttachToBrowserTarget) Call(ctx context.Context, caller Caller) (TargetAttachToBrowserTargetResult, error) {
	return call[TargetAttachToBrowserTargetResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c TargetAttachToBrowserTarget) Send(session *cdp.Session) Pending[TargetAttachToBrowserTargetResult] {
	return Pending[TargetAttachToBrowserTargetResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c TargetAttachToBrowserTarget) Then(session *cdp.Session, fn func(TargetAttachToBrowserTargetResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// TargetAttachToBrowserTargetResult is the answer to Target.attachToBrowserTarget.
type TargetAttachToBrowserTargetResult struct {
	SessionID string `json:"sessionId"`
}

// TargetAttachToTarget is the command Target.attachToTarget.
type TargetAttachToTarget struct {
	TargetID string `json:"targetId"`
	Flatten  bool   `json:"flatten,omitzero"`
}

// CommandName implements [Command].
func (TargetAttachToTarget) CommandName() string { return "Target.attachToTarget" }

// Call sends the command and waits for its result.
func (c TargetAttachToTarget) Call(ctx context.Context, caller Caller) (TargetAttachToTargetResult, error) {
	return call[TargetAttachToTargetResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c TargetAttachToTarget) Send(session *cdp.Session) Pending[TargetAttachToTargetResult] {
	return Pending[TargetAttachToTargetResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c TargetAttachToTarget) Then(session *cdp.Session, fn func(TargetAttachToTargetResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// TargetAttachToTargetResult is the answer to Target.attachToTarget.
type TargetAttachToTargetResult struct {
	SessionID string `json:"sessionId"`
}

// EventTargetAttachedToTarget is the method of [TargetAttachedToTarget].
const EventTargetAttachedToTarget = "Target.attachedToTarget"

// TargetAttachedToTarget is the event Target.attachedToTarget.
type TargetAttachedToTarget struct {
	SessionID          string           `json:"sessionId"`
	TargetInfo         TargetTargetInfo `json:"targetInfo"`
	WaitingForDebugger bool             `json:"waitingForDebugger"`
}

// TargetCloseTarget is the command Target.closeTarget.
type TargetCloseTarget struct {
	TargetID string `json:"targetId"`
}

// CommandName implements [Command].
func (TargetCloseTarget) CommandName() string { return "Target.closeTarget" }

// Call sends the command and waits until it is done.
func (c TargetCloseTarget) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c TargetCloseTarget) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c TargetCloseTarget) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// TargetCreateBrowserContext is the command Target.createBrowserContext.
type TargetCreateBrowserContext struct {
	DisposeOnDetach                   bool     `json:"disposeOnDetach,omitzero"`
	ProxyServer                       string   `json:"proxyServer,omitzero"`
	ProxyBypassList                   string   `json:"proxyBypassList,omitzero"`
	OriginsWithUniversalNetworkAccess []string `json:"originsWithUniversalNetworkAccess,omitzero"`
}

// CommandName implements [Command].
func (TargetCreateBrowserContext) CommandName() string { return "Target.createBrowserContext" }

// Call sends the command and waits for its result.
func (c TargetCreateBrowserContext) Call(ctx context.Context, caller Caller) (TargetCreateBrowserContextResult, error) {
	return call[TargetCreateBrowserContextResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c TargetCreateBrowserContext) Send(session *cdp.Session) Pending[TargetCreateBrowserContextResult] {
	return Pending[TargetCreateBrowserContextResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c TargetCreateBrowserContext) Then(session *cdp.Session, fn func(TargetCreateBrowserContextResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// TargetCreateBrowserContextResult is the answer to Target.createBrowserContext.
type TargetCreateBrowserContextResult struct {
	BrowserContextID string `json:"browserContextId"`
}

// TargetCreateTarget is the command Target.createTarget.
type TargetCreateTarget struct {
	URL    string `json:"url"`
	Left   *int   `json:"left,omitzero"`
	Top    *int   `json:"top,omitzero"`
	Width  int    `json:"width,omitzero"`
	Height int    `json:"height,omitzero"`
	// One of: normal minimized maximized fullscreen
	WindowState             string `json:"windowState,omitzero"`
	BrowserContextID        string `json:"browserContextId,omitzero"`
	EnableBeginFrameControl bool   `json:"enableBeginFrameControl,omitzero"`
	NewWindow               bool   `json:"newWindow,omitzero"`
	Background              bool   `json:"background,omitzero"`
	ForTab                  bool   `json:"forTab,omitzero"`
	Hidden                  bool   `json:"hidden,omitzero"`
	Focus                   *bool  `json:"focus,omitzero"`
}

// CommandName implements [Command].
func (TargetCreateTarget) CommandName() string { return "Target.createTarget" }

// Call sends the command and waits for its result.
func (c TargetCreateTarget) Call(ctx context.Context, caller Caller) (TargetCreateTargetResult, error) {
	return call[TargetCreateTargetResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c TargetCreateTarget) Send(session *cdp.Session) Pending[TargetCreateTargetResult] {
	return Pending[TargetCreateTargetResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c TargetCreateTarget) Then(session *cdp.Session, fn func(TargetCreateTargetResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// TargetCreateTargetResult is the answer to Target.createTarget.
type TargetCreateTargetResult struct {
	TargetID string `json:"targetId"`
}

// TargetDetachFromTarget is the command Target.detachFromTarget.
type TargetDetachFromTarget struct {
	SessionID string `json:"sessionId,omitzero"`
	TargetID  string `json:"targetId,omitzero"`
}

// CommandName implements [Command].
func (TargetDetachFromTarget) CommandName() string { return "Target.detachFromTarget" }

// Call sends the command and waits until it is done.
func (c TargetDetachFromTarget) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c TargetDetachFromTarget) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c TargetDetachFromTarget) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventTargetDetachedFromTarget is the method of [TargetDetachedFromTarget].
const EventTargetDetachedFromTarget = "Target.detachedFromTarget"

// TargetDetachedFromTarget is the event Target.detachedFromTarget.
type TargetDetachedFromTarget struct {
	SessionID string `json:"sessionId"`
	TargetID  string `json:"targetId,omitzero"`
}

// TargetDisposeBrowserContext is the command Target.disposeBrowserContext.
type TargetDisposeBrowserContext struct {
	BrowserContextID string `json:"browserContextId"`
}

// CommandName implements [Command].
func (TargetDisposeBrowserContext) CommandName() string { return "Target.disposeBrowserContext" }

// Call sends the command and waits until it is done.
func (c TargetDisposeBrowserContext) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c TargetDisposeBrowserContext) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c TargetDisposeBrowserContext) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// TargetGetBrowserContexts is the command Target.getBrowserContexts.
type TargetGetBrowserContexts struct{}

// CommandName implements [Command].
func (TargetGetBrowserContexts) CommandName() string { return "Target.getBrowserContexts" }

// Call sends the command and waits for its result.
func (c TargetGetBrowserContexts) Call(ctx context.Context, caller Caller) (TargetGetBrowserContextsResult, error) {
	return call[TargetGetBrowserContextsResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c TargetGetBrowserContexts) Send(session *cdp.Session) Pending[TargetGetBrowserContextsResult] {
	return Pending[TargetGetBrowserContextsResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c TargetGetBrowserContexts) Then(session *cdp.Session, fn func(TargetGetBrowserContextsResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// TargetGetBrowserContextsResult is the answer to Target.getBrowserContexts.
type TargetGetBrowserContextsResult struct {
	BrowserContextIDs       []string `json:"browserContextIds"`
	DefaultBrowserContextID string   `json:"defaultBrowserContextId,omitzero"`
}

// TargetGetTargets is the command Target.getTargets.
type TargetGetTargets struct {
	Filter []TargetFilterEntry `json:"filter,omitzero"`
}

// CommandName implements [Command].
func (TargetGetTargets) CommandName() string { return "Target.getTargets" }

// Call sends the command and waits for its result.
func (c TargetGetTargets) Call(ctx context.Context, caller Caller) (TargetGetTargetsResult, error) {
	return call[TargetGetTargetsResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c TargetGetTargets) Send(session *cdp.Session) Pending[TargetGetTargetsResult] {
	return Pending[TargetGetTargetsResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c TargetGetTargets) Then(session *cdp.Session, fn func(TargetGetTargetsResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// TargetGetTargetsResult is the answer to Target.getTargets.
type TargetGetTargetsResult struct {
	TargetInfos []TargetTargetInfo `json:"targetInfos"`
}

// TargetSetAutoAttach is the command Target.setAutoAttach.
type TargetSetAutoAttach struct {
	AutoAttach             bool                `json:"autoAttach"`
	WaitForDebuggerOnStart bool                `json:"waitForDebuggerOnStart"`
	Flatten                bool                `json:"flatten,omitzero"`
	Filter                 []TargetFilterEntry `json:"filter,omitzero"`
}

// CommandName implements [Command].
func (TargetSetAutoAttach) CommandName() string { return "Target.setAutoAttach" }

// Call sends the command and waits until it is done.
func (c TargetSetAutoAttach) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c TargetSetAutoAttach) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c TargetSetAutoAttach) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// TargetSetDiscoverTargets is the command Target.setDiscoverTargets.
type TargetSetDiscoverTargets struct {
	Discover bool                `json:"discover"`
	Filter   []TargetFilterEntry `json:"filter,omitzero"`
}

// CommandName implements [Command].
func (TargetSetDiscoverTargets) CommandName() string { return "Target.setDiscoverTargets" }

// Call sends the command and waits until it is done.
func (c TargetSetDiscoverTargets) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c TargetSetDiscoverTargets) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c TargetSetDiscoverTargets) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventTargetTargetCreated is the method of [TargetTargetCreated].
const EventTargetTargetCreated = "Target.targetCreated"

// TargetTargetCreated is the event Target.targetCreated.
type TargetTargetCreated struct {
	TargetInfo TargetTargetInfo `json:"targetInfo"`
}

// TracingEnd is the command Tracing.end.
type TracingEnd struct{}

// CommandName implements [Command].
func (TracingEnd) CommandName() string { return "Tracing.end" }

// Call sends the command and waits until it is done.
func (c TracingEnd) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c TracingEnd) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c TracingEnd) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// TracingStart is the command Tracing.start.
type TracingStart struct {
	Categories                   string  `json:"categories,omitzero"`
	Options                      string  `json:"options,omitzero"`
	BufferUsageReportingInterval float64 `json:"bufferUsageReportingInterval,omitzero"`
	// One of: ReportEvents ReturnAsStream
	TransferMode string `json:"transferMode,omitzero"`
	// One of: json proto
	StreamFormat string `json:"streamFormat,omitzero"`
	// One of: none gzip
	StreamCompression string              `json:"streamCompression,omitzero"`
	TraceConfig       *TracingTraceConfig `json:"traceConfig,omitzero"`
	PerfettoConfig    []byte              `json:"perfettoConfig,omitzero"`
	// One of: auto chrome system
	TracingBackend     string `json:"tracingBackend,omitzero"`
	ScreenshotMaxSize  *int   `json:"screenshotMaxSize,omitzero"`
	ScreenshotMaxCount *int   `json:"screenshotMaxCount,omitzero"`
}

// CommandName implements [Command].
func (TracingStart) CommandName() string { return "Tracing.start" }

// Call sends the command and waits until it is done.
func (c TracingStart) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c TracingStart) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c TracingStart) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// EventTracingTracingComplete is the method of [TracingTracingComplete].
const EventTracingTracingComplete = "Tracing.tracingComplete"

// TracingTracingComplete is the event Tracing.tracingComplete.
type TracingTracingComplete struct {
	DataLossOccurred bool   `json:"dataLossOccurred"`
	Stream           string `json:"stream,omitzero"`
	// One of: json proto
	TraceFormat string `json:"traceFormat,omitzero"`
	// One of: none gzip
	StreamCompression string `json:"streamCompression,omitzero"`
}

// WebAuthnEnable is the command WebAuthn.enable.
type WebAuthnEnable struct {
	EnableUI bool `json:"enableUI,omitzero"`
}

// CommandName implements [Command].
func (WebAuthnEnable) CommandName() string { return "WebAuthn.enable" }

// Call sends the command and waits until it is done.
func (c WebAuthnEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c WebAuthnEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c WebAuthnEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// WebMCPCancelInvocation is the command WebMCP.cancelInvocation.
type WebMCPCancelInvocation struct {
	InvocationID string `json:"invocationId"`
}

// CommandName implements [Command].
func (WebMCPCancelInvocation) CommandName() string { return "WebMCP.cancelInvocation" }

// Call sends the command and waits until it is done.
func (c WebMCPCancelInvocation) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c WebMCPCancelInvocation) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c WebMCPCancelInvocation) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// WebMCPEnable is the command WebMCP.enable.
type WebMCPEnable struct{}

// CommandName implements [Command].
func (WebMCPEnable) CommandName() string { return "WebMCP.enable" }

// Call sends the command and waits until it is done.
func (c WebMCPEnable) Call(ctx context.Context, caller Caller) error {
	return caller.Call(ctx, c.CommandName(), c, nil)
}

// Send writes the command without waiting.
func (c WebMCPEnable) Send(session *cdp.Session) *cdp.Pending {
	return Send(session, c)
}

// Then writes the command, and calls fn in order with the events.
func (c WebMCPEnable) Then(session *cdp.Session, fn func(error)) *cdp.Pending {
	return thenWithoutResult(session, c, fn)
}

// WebMCPInvokeTool is the command WebMCP.invokeTool.
type WebMCPInvokeTool struct {
	FrameID  string         `json:"frameId"`
	ToolID   string         `json:"toolId,omitzero"`
	ToolName string         `json:"toolName,omitzero"`
	Input    map[string]any `json:"input"`
}

// CommandName implements [Command].
func (WebMCPInvokeTool) CommandName() string { return "WebMCP.invokeTool" }

// Call sends the command and waits for its result.
func (c WebMCPInvokeTool) Call(ctx context.Context, caller Caller) (WebMCPInvokeToolResult, error) {
	return call[WebMCPInvokeToolResult](ctx, caller, c)
}

// Send writes the command without waiting.
func (c WebMCPInvokeTool) Send(session *cdp.Session) Pending[WebMCPInvokeToolResult] {
	return Pending[WebMCPInvokeToolResult]{Send(session, c)}
}

// Then writes the command, and calls fn in order with the events.
func (c WebMCPInvokeTool) Then(session *cdp.Session, fn func(WebMCPInvokeToolResult, error)) *cdp.Pending {
	return then(session, c, fn)
}

// WebMCPInvokeToolResult is the answer to WebMCP.invokeTool.
type WebMCPInvokeToolResult struct {
	InvocationID string `json:"invocationId"`
}

// EventWebMCPToolResponded is the method of [WebMCPToolResponded].
const EventWebMCPToolResponded = "WebMCP.toolResponded"

// WebMCPToolResponded is the event WebMCP.toolResponded.
type WebMCPToolResponded struct {
	InvocationID string `json:"invocationId"`
	// One of: Completed Canceled Error
	Status    string               `json:"status"`
	Output    cdp.Raw              `json:"output,omitzero"`
	ErrorText string               `json:"errorText,omitzero"`
	Exception *RuntimeRemoteObject `json:"exception,omitzero"`
}

// EventWebMCPToolsAdded is the method of [WebMCPToolsAdded].
const EventWebMCPToolsAdded = "WebMCP.toolsAdded"

// WebMCPToolsAdded is the event WebMCP.toolsAdded.
type WebMCPToolsAdded struct {
	Tools []WebMCPTool `json:"tools"`
}

// EventWebMCPToolsRemoved is the method of [WebMCPToolsRemoved].
const EventWebMCPToolsRemoved = "WebMCP.toolsRemoved"

// WebMCPToolsRemoved is the event WebMCP.toolsRemoved.
type WebMCPToolsRemoved struct {
	Tools []WebMCPRemovedTool `json:"tools"`
}

// BrowserPermissionDescriptor is the type Browser.PermissionDescriptor.
type BrowserPermissionDescriptor struct {
	Name                     string `json:"name"`
	Sysex                    bool   `json:"sysex,omitzero"`
	UserVisibleOnly          bool   `json:"userVisibleOnly,omitzero"`
	AllowWithoutSanitization bool   `json:"allowWithoutSanitization,omitzero"`
	AllowWithoutGesture      bool   `json:"allowWithoutGesture,omitzero"`
	PanTiltZoom              bool   `json:"panTiltZoom,omitzero"`
}

// DOMNode is the type DOM.Node.
type DOMNode struct {
	NodeID         int       `json:"nodeId"`
	ParentID       int       `json:"parentId,omitzero"`
	BackendNodeID  int       `json:"backendNodeId"`
	NodeType       int       `json:"nodeType"`
	NodeName       string    `json:"nodeName"`
	LocalName      string    `json:"localName"`
	NodeValue      string    `json:"nodeValue"`
	ChildNodeCount int       `json:"childNodeCount,omitzero"`
	Children       []DOMNode `json:"children,omitzero"`
	Attributes     []string  `json:"attributes,omitzero"`
	DocumentURL    string    `json:"documentURL,omitzero"`
	BaseURL        string    `json:"baseURL,omitzero"`
	PublicID       string    `json:"publicId,omitzero"`
	SystemID       string    `json:"systemId,omitzero"`
	InternalSubset string    `json:"internalSubset,omitzero"`
	XMLVersion     string    `json:"xmlVersion,omitzero"`
	Name           string    `json:"name,omitzero"`
	Value          string    `json:"value,omitzero"`
	// One of: first-line first-letter checkmark before after expand-icon picker-icon interest-button marker backdrop column selection
	// search-text target-text spelling-error grammar-error highlight first-line-inherited scroll-marker scroll-marker-group
	// scroll-button scrollbar scrollbar-thumb scrollbar-button scrollbar-track scrollbar-track-piece scrollbar-corner resizer
	// input-list-button view-transition view-transition-group view-transition-image-pair view-transition-group-children
	// view-transition-old view-transition-new placeholder file-selector-button details-content picker select-listbox permission-icon
	// overscroll-area-parent skeleton
	PseudoType       string `json:"pseudoType,omitzero"`
	PseudoIdentifier string `json:"pseudoIdentifier,omitzero"`
	// One of: user-agent open closed
	ShadowRootType   string           `json:"shadowRootType,omitzero"`
	FrameID          string           `json:"frameId,omitzero"`
	ContentDocument  *DOMNode         `json:"contentDocument,omitzero"`
	ShadowRoots      []DOMNode        `json:"shadowRoots,omitzero"`
	TemplateContent  *DOMNode         `json:"templateContent,omitzero"`
	PseudoElements   []DOMNode        `json:"pseudoElements,omitzero"`
	ImportedDocument *DOMNode         `json:"importedDocument,omitzero"`
	DistributedNodes []DOMBackendNode `json:"distributedNodes,omitzero"`
	IsSVG            bool             `json:"isSVG,omitzero"`
	// One of: QuirksMode LimitedQuirksMode NoQuirksMode
	CompatibilityMode        string          `json:"compatibilityMode,omitzero"`
	AssignedSlot             *DOMBackendNode `json:"assignedSlot,omitzero"`
	IsScrollable             bool            `json:"isScrollable,omitzero"`
	AffectedByStartingStyles bool            `json:"affectedByStartingStyles,omitzero"`
	AdoptedStyleSheets       []string        `json:"adoptedStyleSheets,omitzero"`
}

// RuntimeRemoteObject is the type Runtime.RemoteObject.
type RuntimeRemoteObject struct {
	// One of: object function undefined string number boolean symbol bigint
	Type string `json:"type"`
	// One of: array null node regexp date map set weakmap weakset iterator generator error proxy promise typedarray arraybuffer
	// dataview webassemblymemory wasmvalue deferredmodule trustedtype
	Subtype             string                      `json:"subtype,omitzero"`
	ClassName           string                      `json:"className,omitzero"`
	Value               cdp.Raw                     `json:"value,omitzero"`
	UnserializableValue string                      `json:"unserializableValue,omitzero"`
	Description         string                      `json:"description,omitzero"`
	DeepSerializedValue *RuntimeDeepSerializedValue `json:"deepSerializedValue,omitzero"`
	ObjectID            string                      `json:"objectId,omitzero"`
	Preview             *RuntimeObjectPreview       `json:"preview,omitzero"`
}

// DOMDebuggerEventListener is the type DOMDebugger.EventListener.
type DOMDebuggerEventListener struct {
	Type            string               `json:"type"`
	UseCapture      bool                 `json:"useCapture"`
	Passive         bool                 `json:"passive"`
	Once            bool                 `json:"once"`
	LineNumber      int                  `json:"lineNumber"`
	ColumnNumber    int                  `json:"columnNumber"`
	OriginalHandler *RuntimeRemoteObject `json:"originalHandler,omitzero"`
	BackendNodeID   int                  `json:"backendNodeId,omitzero"`
}

// DOMStorageStorageID is the type DOMStorage.StorageId.
type DOMStorageStorageID struct {
	SecurityOrigin string `json:"securityOrigin,omitzero"`
	StorageKey     string `json:"storageKey,omitzero"`
	IsLocalStorage bool   `json:"isLocalStorage"`
}

// EmulationScreenOrientation is the type Emulation.ScreenOrientation.
type EmulationScreenOrientation struct {
	// One of: portraitPrimary portraitSecondary landscapePrimary landscapeSecondary
	Type  string `json:"type"`
	Angle int    `json:"angle"`
}

// PageViewport is the type Page.Viewport.
type PageViewport struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Scale  float64 `json:"scale"`
}

// EmulationMediaFeature is the type Emulation.MediaFeature.
type EmulationMediaFeature struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// NetworkRequest is the type Network.Request.
type NetworkRequest struct {
	URL             string                 `json:"url"`
	URLFragment     string                 `json:"urlFragment,omitzero"`
	Method          string                 `json:"method"`
	Headers         map[string]string      `json:"headers"`
	PostData        string                 `json:"postData,omitzero"`
	HasPostData     bool                   `json:"hasPostData,omitzero"`
	PostDataEntries []NetworkPostDataEntry `json:"postDataEntries,omitzero"`
	// One of: blockable optionally-blockable none
	MixedContentType string `json:"mixedContentType,omitzero"`
	// One of: VeryLow Low Medium High VeryHigh
	InitialPriority string `json:"initialPriority"`
	// One of: unsafe-url no-referrer-when-downgrade no-referrer origin origin-when-cross-origin same-origin strict-origin
	// strict-origin-when-cross-origin
	ReferrerPolicy string `json:"referrerPolicy"`
	IsLinkPreload  bool   `json:"isLinkPreload,omitzero"`
	IsSameSite     bool   `json:"isSameSite,omitzero"`
	IsAdRelated    bool   `json:"isAdRelated,omitzero"`
}

// FetchAuthChallenge is the type Fetch.AuthChallenge.
type FetchAuthChallenge struct {
	// One of: Server Proxy
	Source string `json:"source,omitzero"`
	Origin string `json:"origin"`
	Scheme string `json:"scheme"`
	Realm  string `json:"realm"`
}

// FetchHeaderEntry is the type Fetch.HeaderEntry.
type FetchHeaderEntry struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// FetchAuthChallengeResponse is the type Fetch.AuthChallengeResponse.
type FetchAuthChallengeResponse struct {
	// One of: Default CancelAuth ProvideCredentials
	Response string `json:"response"`
	Username string `json:"username,omitzero"`
	Password string `json:"password,omitzero"`
}

// FetchRequestPattern is the type Fetch.RequestPattern.
type FetchRequestPattern struct {
	URLPattern string `json:"urlPattern,omitzero"`
	// One of: Document Stylesheet Image Media Font Script TextTrack XHR Fetch Prefetch EventSource WebSocket Manifest SignedExchange
	// Ping CSPViolationReport Preflight FedCM EmailVerification Other
	ResourceType string `json:"resourceType,omitzero"`
	// One of: Request Response
	RequestStage string `json:"requestStage,omitzero"`
}

// InputDragData is the type Input.DragData.
type InputDragData struct {
	Items              []InputDragDataItem `json:"items"`
	Files              []string            `json:"files,omitzero"`
	DragOperationsMask int                 `json:"dragOperationsMask"`
}

// NetworkCookiePartitionKey is the type Network.CookiePartitionKey.
type NetworkCookiePartitionKey struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

// NetworkNetworkConditions is the type Network.NetworkConditions.
type NetworkNetworkConditions struct {
	URLPattern         string  `json:"urlPattern"`
	Latency            float64 `json:"latency"`
	DownloadThroughput float64 `json:"downloadThroughput"`
	UploadThroughput   float64 `json:"uploadThroughput"`
	// One of: none cellular2g cellular3g cellular4g bluetooth ethernet wifi wimax other
	ConnectionType    string  `json:"connectionType,omitzero"`
	PacketLoss        float64 `json:"packetLoss,omitzero"`
	PacketQueueLength int     `json:"packetQueueLength,omitzero"`
	PacketReordering  bool    `json:"packetReordering,omitzero"`
	Offline           bool    `json:"offline,omitzero"`
}

// NetworkCookie is the type Network.Cookie.
type NetworkCookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"`
	Size     int     `json:"size"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	Session  bool    `json:"session"`
	// One of: Strict Lax None
	SameSite string `json:"sameSite,omitzero"`
	// One of: Low Medium High
	Priority string `json:"priority"`
	// One of: Unset NonSecure Secure
	SourceScheme       string                     `json:"sourceScheme"`
	SourcePort         int                        `json:"sourcePort"`
	PartitionKey       *NetworkCookiePartitionKey `json:"partitionKey,omitzero"`
	PartitionKeyOpaque bool                       `json:"partitionKeyOpaque,omitzero"`
}

// NetworkCorsErrorStatus is the type Network.CorsErrorStatus.
type NetworkCorsErrorStatus struct {
	// One of: DisallowedByMode InvalidResponse WildcardOriginNotAllowed MissingAllowOriginHeader MultipleAllowOriginValues
	// InvalidAllowOriginValue AllowOriginMismatch InvalidAllowCredentials CorsDisabledScheme PreflightInvalidStatus
	// PreflightDisallowedRedirect PreflightWildcardOriginNotAllowed PreflightMissingAllowOriginHeader
	// PreflightMultipleAllowOriginValues PreflightInvalidAllowOriginValue PreflightAllowOriginMismatch
	// PreflightInvalidAllowCredentials PreflightMissingAllowExternal PreflightInvalidAllowExternal
	// InvalidAllowMethodsPreflightResponse InvalidAllowHeadersPreflightResponse MethodDisallowedByPreflightResponse
	// HeaderDisallowedByPreflightResponse RedirectContainsCredentials InsecureLocalNetwork InvalidLocalNetworkAccess
	// NoCorsRedirectModeNotFollow LocalNetworkAccessPermissionDenied
	CorsError       string `json:"corsError"`
	FailedParameter string `json:"failedParameter"`
}

// NetworkInitiator is the type Network.Initiator.
type NetworkInitiator struct {
	// One of: parser script preload SignedExchange preflight FedCM EmailVerification other
	Type         string  `json:"type"`
	URL          string  `json:"url,omitzero"`
	LineNumber   float64 `json:"lineNumber,omitzero"`
	ColumnNumber float64 `json:"columnNumber,omitzero"`
	RequestID    string  `json:"requestId,omitzero"`
}

// NetworkResponse is the type Network.Response.
type NetworkResponse struct {
	URL                string            `json:"url"`
	Status             int               `json:"status"`
	StatusText         string            `json:"statusText"`
	Headers            map[string]string `json:"headers"`
	HeadersText        string            `json:"headersText,omitzero"`
	MimeType           string            `json:"mimeType"`
	Charset            string            `json:"charset"`
	RequestHeaders     map[string]string `json:"requestHeaders,omitzero"`
	RequestHeadersText string            `json:"requestHeadersText,omitzero"`
	ConnectionReused   bool              `json:"connectionReused"`
	ConnectionID       float64           `json:"connectionId"`
	RemoteIPAddress    string            `json:"remoteIPAddress,omitzero"`
	RemotePort         int               `json:"remotePort,omitzero"`
	FromDiskCache      bool              `json:"fromDiskCache,omitzero"`
	FromServiceWorker  bool              `json:"fromServiceWorker,omitzero"`
	FromPrefetchCache  bool              `json:"fromPrefetchCache,omitzero"`
	FromEarlyHints     bool              `json:"fromEarlyHints,omitzero"`
	EncodedDataLength  float64           `json:"encodedDataLength"`
	// One of: cache-storage http-cache fallback-code network
	ServiceWorkerResponseSource string  `json:"serviceWorkerResponseSource,omitzero"`
	ResponseTime                float64 `json:"responseTime,omitzero"`
	CacheStorageCacheName       string  `json:"cacheStorageCacheName,omitzero"`
	Protocol                    string  `json:"protocol,omitzero"`
	// One of: alternativeJobWonWithoutRace alternativeJobWonRace mainJobWonRace mappingMissing broken dnsAlpnH3JobWonWithoutRace
	// dnsAlpnH3JobWonRace unspecifiedReason
	AlternateProtocolUsage string `json:"alternateProtocolUsage,omitzero"`
	// One of: unknown neutral insecure secure info insecure-broken
	SecurityState string `json:"securityState"`
}

// NetworkCookieParam is the type Network.CookieParam.
type NetworkCookieParam struct {
	Name     string `json:"name"`
	Value    string `json:"value"`
	URL      string `json:"url,omitzero"`
	Domain   string `json:"domain,omitzero"`
	Path     string `json:"path,omitzero"`
	Secure   bool   `json:"secure,omitzero"`
	HTTPOnly bool   `json:"httpOnly,omitzero"`
	// One of: Strict Lax None
	SameSite string  `json:"sameSite,omitzero"`
	Expires  float64 `json:"expires,omitzero"`
	// One of: Low Medium High
	Priority string `json:"priority,omitzero"`
	// One of: Unset NonSecure Secure
	SourceScheme string                     `json:"sourceScheme,omitzero"`
	SourcePort   int                        `json:"sourcePort,omitzero"`
	PartitionKey *NetworkCookiePartitionKey `json:"partitionKey,omitzero"`
}

// NetworkWebSocketFrame is the type Network.WebSocketFrame.
type NetworkWebSocketFrame struct {
	Opcode      float64 `json:"opcode"`
	Mask        bool    `json:"mask"`
	PayloadData string  `json:"payloadData"`
}

// PageFrame is the type Page.Frame.
type PageFrame struct {
	ID                string `json:"id"`
	ParentID          string `json:"parentId,omitzero"`
	LoaderID          string `json:"loaderId"`
	Name              string `json:"name,omitzero"`
	URL               string `json:"url"`
	URLFragment       string `json:"urlFragment,omitzero"`
	DomainAndRegistry string `json:"domainAndRegistry"`
	SecurityOrigin    string `json:"securityOrigin"`
	MimeType          string `json:"mimeType"`
	UnreachableURL    string `json:"unreachableUrl,omitzero"`
	// One of: Secure SecureLocalhost InsecureScheme InsecureAncestor
	SecureContextType string `json:"secureContextType"`
	// One of: Isolated NotIsolated NotIsolatedFeatureDisabled
	CrossOriginIsolatedContextType string `json:"crossOriginIsolatedContextType"`
}

// PageFrameTree is the type Page.FrameTree.
type PageFrameTree struct {
	Frame       PageFrame       `json:"frame"`
	ChildFrames []PageFrameTree `json:"childFrames,omitzero"`
}

// PageLayoutViewport is the type Page.LayoutViewport.
type PageLayoutViewport struct {
	PageX        int `json:"pageX"`
	PageY        int `json:"pageY"`
	ClientWidth  int `json:"clientWidth"`
	ClientHeight int `json:"clientHeight"`
}

// PageVisualViewport is the type Page.VisualViewport.
type PageVisualViewport struct {
	OffsetX      float64 `json:"offsetX"`
	OffsetY      float64 `json:"offsetY"`
	PageX        float64 `json:"pageX"`
	PageY        float64 `json:"pageY"`
	ClientWidth  float64 `json:"clientWidth"`
	ClientHeight float64 `json:"clientHeight"`
	Scale        float64 `json:"scale"`
	Zoom         float64 `json:"zoom,omitzero"`
}

// DOMRect is the type DOM.Rect.
type DOMRect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// PageNavigationEntry is the type Page.NavigationEntry.
type PageNavigationEntry struct {
	ID           int    `json:"id"`
	URL          string `json:"url"`
	UserTypedURL string `json:"userTypedURL"`
	Title        string `json:"title"`
	// One of: link typed address_bar auto_bookmark auto_subframe manual_subframe generated auto_toplevel form_submit reload keyword
	// keyword_generated other
	TransitionType string `json:"transitionType"`
}

// PageScreencastFrameMetadata is the type Page.ScreencastFrameMetadata.
type PageScreencastFrameMetadata struct {
	OffsetTop          float64 `json:"offsetTop"`
	PageScaleFactor    float64 `json:"pageScaleFactor"`
	DeviceWidth        float64 `json:"deviceWidth"`
	DeviceHeight       float64 `json:"deviceHeight"`
	ScrollOffsetX      float64 `json:"scrollOffsetX"`
	ScrollOffsetY      float64 `json:"scrollOffsetY"`
	Timestamp          float64 `json:"timestamp,omitzero"`
	MonotonicTimestamp float64 `json:"monotonicTimestamp,omitzero"`
}

// PerformanceMetric is the type Performance.Metric.
type PerformanceMetric struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// RuntimeCallArgument is the type Runtime.CallArgument.
type RuntimeCallArgument struct {
	Value               any    `json:"value,omitzero"`
	UnserializableValue string `json:"unserializableValue,omitzero"`
	ObjectID            string `json:"objectId,omitzero"`
}

// RuntimeSerializationOptions is the type Runtime.SerializationOptions.
type RuntimeSerializationOptions struct {
	// One of: deep json idOnly
	Serialization        string         `json:"serialization"`
	MaxDepth             *int           `json:"maxDepth,omitzero"`
	AdditionalParameters map[string]any `json:"additionalParameters,omitzero"`
}

// RuntimeExceptionDetails is the type Runtime.ExceptionDetails.
type RuntimeExceptionDetails struct {
	ExceptionID        int                  `json:"exceptionId"`
	Text               string               `json:"text"`
	LineNumber         int                  `json:"lineNumber"`
	ColumnNumber       int                  `json:"columnNumber"`
	ScriptID           string               `json:"scriptId,omitzero"`
	URL                string               `json:"url,omitzero"`
	StackTrace         *RuntimeStackTrace   `json:"stackTrace,omitzero"`
	Exception          *RuntimeRemoteObject `json:"exception,omitzero"`
	ExecutionContextID int                  `json:"executionContextId,omitzero"`
	ExceptionMetaData  map[string]any       `json:"exceptionMetaData,omitzero"`
}

// RuntimeStackTrace is the type Runtime.StackTrace.
type RuntimeStackTrace struct {
	Description string               `json:"description,omitzero"`
	CallFrames  []RuntimeCallFrame   `json:"callFrames"`
	Parent      *RuntimeStackTrace   `json:"parent,omitzero"`
	ParentID    *RuntimeStackTraceID `json:"parentId,omitzero"`
}

// RuntimePropertyDescriptor is the type Runtime.PropertyDescriptor.
type RuntimePropertyDescriptor struct {
	Name         string               `json:"name"`
	Value        *RuntimeRemoteObject `json:"value,omitzero"`
	Writable     bool                 `json:"writable,omitzero"`
	Get          *RuntimeRemoteObject `json:"get,omitzero"`
	Set          *RuntimeRemoteObject `json:"set,omitzero"`
	Configurable bool                 `json:"configurable"`
	Enumerable   bool                 `json:"enumerable"`
	WasThrown    bool                 `json:"wasThrown,omitzero"`
	IsOwn        bool                 `json:"isOwn,omitzero"`
	Symbol       *RuntimeRemoteObject `json:"symbol,omitzero"`
}

// RuntimeInternalPropertyDescriptor is the type Runtime.InternalPropertyDescriptor.
type RuntimeInternalPropertyDescriptor struct {
	Name  string               `json:"name"`
	Value *RuntimeRemoteObject `json:"value,omitzero"`
}

// RuntimePrivatePropertyDescriptor is the type Runtime.PrivatePropertyDescriptor.
type RuntimePrivatePropertyDescriptor struct {
	Name  string               `json:"name"`
	Value *RuntimeRemoteObject `json:"value,omitzero"`
	Get   *RuntimeRemoteObject `json:"get,omitzero"`
	Set   *RuntimeRemoteObject `json:"set,omitzero"`
}

// ServiceWorkerServiceWorkerVersion is the type ServiceWorker.ServiceWorkerVersion.
type ServiceWorkerServiceWorkerVersion struct {
	VersionID      string `json:"versionId"`
	RegistrationID string `json:"registrationId"`
	ScriptURL      string `json:"scriptURL"`
	// One of: stopped starting running stopping
	RunningStatus string `json:"runningStatus"`
	// One of: new installing installed activating activated redundant
	Status             string   `json:"status"`
	ScriptLastModified float64  `json:"scriptLastModified,omitzero"`
	ScriptResponseTime float64  `json:"scriptResponseTime,omitzero"`
	ControlledClients  []string `json:"controlledClients,omitzero"`
	TargetID           string   `json:"targetId,omitzero"`
	RouterRules        string   `json:"routerRules,omitzero"`
}

// TargetTargetInfo is the type Target.TargetInfo.
type TargetTargetInfo struct {
	TargetID         string         `json:"targetId"`
	Type             string         `json:"type"`
	Title            string         `json:"title"`
	URL              string         `json:"url"`
	Attached         bool           `json:"attached"`
	ParentID         string         `json:"parentId,omitzero"`
	OpenerID         string         `json:"openerId,omitzero"`
	CanAccessOpener  bool           `json:"canAccessOpener"`
	OpenerFrameID    string         `json:"openerFrameId,omitzero"`
	ParentFrameID    string         `json:"parentFrameId,omitzero"`
	BrowserContextID string         `json:"browserContextId,omitzero"`
	Subtype          string         `json:"subtype,omitzero"`
	EmbedderData     map[string]any `json:"embedderData,omitzero"`
}

// TargetFilterEntry is the type Target.FilterEntry.
type TargetFilterEntry struct {
	Exclude bool   `json:"exclude,omitzero"`
	Type    string `json:"type,omitzero"`
}

// TracingTraceConfig is the type Tracing.TraceConfig.
type TracingTraceConfig struct {
	// One of: recordUntilFull recordContinuously recordAsMuchAsPossible echoToConsole
	RecordMode           string         `json:"recordMode,omitzero"`
	TraceBufferSizeInKb  float64        `json:"traceBufferSizeInKb,omitzero"`
	EnableSampling       bool           `json:"enableSampling,omitzero"`
	EnableSystrace       bool           `json:"enableSystrace,omitzero"`
	EnableArgumentFilter bool           `json:"enableArgumentFilter,omitzero"`
	IncludedCategories   []string       `json:"includedCategories,omitzero"`
	ExcludedCategories   []string       `json:"excludedCategories,omitzero"`
	SyntheticDelays      []string       `json:"syntheticDelays,omitzero"`
	MemoryDumpConfig     map[string]any `json:"memoryDumpConfig,omitzero"`
}

// WebMCPTool is the type WebMCP.Tool.
type WebMCPTool struct {
	ToolID        string            `json:"toolId"`
	Name          string            `json:"name"`
	Description   string            `json:"description"`
	InputSchema   map[string]any    `json:"inputSchema,omitzero"`
	Annotations   *WebMCPAnnotation `json:"annotations,omitzero"`
	FrameID       string            `json:"frameId"`
	BackendNodeID int               `json:"backendNodeId,omitzero"`
}

// WebMCPRemovedTool is the type WebMCP.RemovedTool.
type WebMCPRemovedTool struct {
	ToolID  string `json:"toolId"`
	Name    string `json:"name"`
	FrameID string `json:"frameId"`
}

// DOMBackendNode is the type DOM.BackendNode.
type DOMBackendNode struct {
	NodeType      int    `json:"nodeType"`
	NodeName      string `json:"nodeName"`
	BackendNodeID int    `json:"backendNodeId"`
}

// RuntimeDeepSerializedValue is the type Runtime.DeepSerializedValue.
type RuntimeDeepSerializedValue struct {
	// One of: undefined null string number boolean bigint regexp date symbol array object function map set weakmap weakset error
	// proxy promise typedarray arraybuffer node window generator
	Type                     string  `json:"type"`
	Value                    cdp.Raw `json:"value,omitzero"`
	ObjectID                 string  `json:"objectId,omitzero"`
	WeakLocalObjectReference int     `json:"weakLocalObjectReference,omitzero"`
}

// RuntimeObjectPreview is the type Runtime.ObjectPreview.
type RuntimeObjectPreview struct {
	// One of: object function undefined string number boolean symbol bigint
	Type string `json:"type"`
	// One of: array null node regexp date map set weakmap weakset iterator generator error proxy promise typedarray arraybuffer
	// dataview webassemblymemory wasmvalue deferredmodule trustedtype
	Subtype     string                   `json:"subtype,omitzero"`
	Description string                   `json:"description,omitzero"`
	Overflow    bool                     `json:"overflow"`
	Properties  []RuntimePropertyPreview `json:"properties"`
	Entries     []RuntimeEntryPreview    `json:"entries,omitzero"`
}

// NetworkPostDataEntry is the type Network.PostDataEntry.
type NetworkPostDataEntry struct {
	Bytes string `json:"bytes,omitzero"`
}

// InputDragDataItem is the type Input.DragDataItem.
type InputDragDataItem struct {
	MimeType string `json:"mimeType"`
	Data     string `json:"data"`
	Title    string `json:"title,omitzero"`
	BaseURL  string `json:"baseURL,omitzero"`
}

// RuntimeCallFrame is the type Runtime.CallFrame.
type RuntimeCallFrame struct {
	FunctionName string `json:"functionName"`
	ScriptID     string `json:"scriptId"`
	URL          string `json:"url"`
	LineNumber   int    `json:"lineNumber"`
	ColumnNumber int    `json:"columnNumber"`
}

// RuntimeStackTraceID is the type Runtime.StackTraceId.
type RuntimeStackTraceID struct {
	ID         string `json:"id"`
	DebuggerID string `json:"debuggerId,omitzero"`
}

// WebMCPAnnotation is the type WebMCP.Annotation.
type WebMCPAnnotation struct {
	ReadOnly         bool `json:"readOnly,omitzero"`
	UntrustedContent bool `json:"untrustedContent,omitzero"`
	Consequential    bool `json:"consequential,omitzero"`
	Debugging        bool `json:"debugging,omitzero"`
	Autosubmit       bool `json:"autosubmit,omitzero"`
}

// RuntimePropertyPreview is the type Runtime.PropertyPreview.
type RuntimePropertyPreview struct {
	Name string `json:"name"`
	// One of: object function undefined string number boolean symbol accessor bigint
	Type         string                `json:"type"`
	Value        string                `json:"value,omitzero"`
	ValuePreview *RuntimeObjectPreview `json:"valuePreview,omitzero"`
	// One of: array null node regexp date map set weakmap weakset iterator generator error proxy promise typedarray arraybuffer
	// dataview webassemblymemory wasmvalue deferredmodule trustedtype
	Subtype string `json:"subtype,omitzero"`
}

// RuntimeEntryPreview is the type Runtime.EntryPreview.
type RuntimeEntryPreview struct {
	Key   *RuntimeObjectPreview `json:"key,omitzero"`
	Value RuntimeObjectPreview  `json:"value"`
}

// Parse decodes an event into its struct. It returns nil for an event that messages.txt does not list.
func Parse(event cdp.Event) any {
	switch event.Method {
	case EventBrowserDownloadProgress:
		return cdp.ParamsOf[BrowserDownloadProgress](event)
	case EventBrowserDownloadWillBegin:
		return cdp.ParamsOf[BrowserDownloadWillBegin](event)
	case EventDOMStorageDOMStorageItemAdded:
		return cdp.ParamsOf[DOMStorageDOMStorageItemAdded](event)
	case EventDOMStorageDOMStorageItemRemoved:
		return cdp.ParamsOf[DOMStorageDOMStorageItemRemoved](event)
	case EventDOMStorageDOMStorageItemUpdated:
		return cdp.ParamsOf[DOMStorageDOMStorageItemUpdated](event)
	case EventDOMStorageDOMStorageItemsCleared:
		return cdp.ParamsOf[DOMStorageDOMStorageItemsCleared](event)
	case EventFetchAuthRequired:
		return cdp.ParamsOf[FetchAuthRequired](event)
	case EventFetchRequestPaused:
		return cdp.ParamsOf[FetchRequestPaused](event)
	case EventInputDragIntercepted:
		return cdp.ParamsOf[InputDragIntercepted](event)
	case EventInspectorTargetCrashed:
		return cdp.ParamsOf[InspectorTargetCrashed](event)
	case EventInspectorWorkerScriptLoaded:
		return cdp.ParamsOf[InspectorWorkerScriptLoaded](event)
	case EventNetworkDataReceived:
		return cdp.ParamsOf[NetworkDataReceived](event)
	case EventNetworkEventSourceMessageReceived:
		return cdp.ParamsOf[NetworkEventSourceMessageReceived](event)
	case EventNetworkLoadingFailed:
		return cdp.ParamsOf[NetworkLoadingFailed](event)
	case EventNetworkLoadingFinished:
		return cdp.ParamsOf[NetworkLoadingFinished](event)
	case EventNetworkRequestWillBeSent:
		return cdp.ParamsOf[NetworkRequestWillBeSent](event)
	case EventNetworkRequestWillBeSentExtraInfo:
		return cdp.ParamsOf[NetworkRequestWillBeSentExtraInfo](event)
	case EventNetworkResponseReceived:
		return cdp.ParamsOf[NetworkResponseReceived](event)
	case EventNetworkResponseReceivedExtraInfo:
		return cdp.ParamsOf[NetworkResponseReceivedExtraInfo](event)
	case EventNetworkWebSocketClosed:
		return cdp.ParamsOf[NetworkWebSocketClosed](event)
	case EventNetworkWebSocketCreated:
		return cdp.ParamsOf[NetworkWebSocketCreated](event)
	case EventNetworkWebSocketFrameReceived:
		return cdp.ParamsOf[NetworkWebSocketFrameReceived](event)
	case EventNetworkWebSocketFrameSent:
		return cdp.ParamsOf[NetworkWebSocketFrameSent](event)
	case EventPageFileChooserOpened:
		return cdp.ParamsOf[PageFileChooserOpened](event)
	case EventPageFrameAttached:
		return cdp.ParamsOf[PageFrameAttached](event)
	case EventPageFrameDetached:
		return cdp.ParamsOf[PageFrameDetached](event)
	case EventPageFrameNavigated:
		return cdp.ParamsOf[PageFrameNavigated](event)
	case EventPageFrameRequestedNavigation:
		return cdp.ParamsOf[PageFrameRequestedNavigation](event)
	case EventPageFrameStartedNavigating:
		return cdp.ParamsOf[PageFrameStartedNavigating](event)
	case EventPageFrameStoppedLoading:
		return cdp.ParamsOf[PageFrameStoppedLoading](event)
	case EventPageJavascriptDialogClosed:
		return cdp.ParamsOf[PageJavascriptDialogClosed](event)
	case EventPageJavascriptDialogOpening:
		return cdp.ParamsOf[PageJavascriptDialogOpening](event)
	case EventPageLifecycleEvent:
		return cdp.ParamsOf[PageLifecycleEvent](event)
	case EventPageNavigatedWithinDocument:
		return cdp.ParamsOf[PageNavigatedWithinDocument](event)
	case EventPageScreencastFrame:
		return cdp.ParamsOf[PageScreencastFrame](event)
	case EventPageWindowOpen:
		return cdp.ParamsOf[PageWindowOpen](event)
	case EventRuntimeBindingCalled:
		return cdp.ParamsOf[RuntimeBindingCalled](event)
	case EventRuntimeConsoleAPICalled:
		return cdp.ParamsOf[RuntimeConsoleAPICalled](event)
	case EventRuntimeExceptionThrown:
		return cdp.ParamsOf[RuntimeExceptionThrown](event)
	case EventServiceWorkerWorkerVersionUpdated:
		return cdp.ParamsOf[ServiceWorkerWorkerVersionUpdated](event)
	case EventStorageIndexedDBContentUpdated:
		return cdp.ParamsOf[StorageIndexedDBContentUpdated](event)
	case EventStorageIndexedDBListUpdated:
		return cdp.ParamsOf[StorageIndexedDBListUpdated](event)
	case EventTargetAttachedToTarget:
		return cdp.ParamsOf[TargetAttachedToTarget](event)
	case EventTargetDetachedFromTarget:
		return cdp.ParamsOf[TargetDetachedFromTarget](event)
	case EventTargetTargetCreated:
		return cdp.ParamsOf[TargetTargetCreated](event)
	case EventTracingTracingComplete:
		return cdp.ParamsOf[TracingTracingComplete](event)
	case EventWebMCPToolResponded:
		return cdp.ParamsOf[WebMCPToolResponded](event)
	case EventWebMCPToolsAdded:
		return cdp.ParamsOf[WebMCPToolsAdded](event)
	case EventWebMCPToolsRemoved:
		return cdp.ParamsOf[WebMCPToolsRemoved](event)
	}
	return nil
}
