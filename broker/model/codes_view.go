package model

// UserActive means that the person is typing or clicking in the tab.
const UserActive Code = "USER_ACTIVE"
