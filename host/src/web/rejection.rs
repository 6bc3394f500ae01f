//! Why a request is refused, each with its status and its sentence.

use axum::extract::multipart::MultipartError;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("This server answers only its own pages.")]
    Foreign,
    #[error("There is no such window.")]
    Unknown,
    #[error("askback no longer has this.")]
    Forgotten,
    #[error("An attached file is no longer stored. Remove it, and attach it again.")]
    FileMissing,
    #[error("The request is malformed.")]
    Malformed,
    #[error("The request is too large.")]
    TooLarge,
    #[error("The request stalled.")]
    Stalled,
    #[error("A link is opened only when it is followed.")]
    Speculative,
    #[error("It could not be saved: {0}")]
    Storage(#[from] std::io::Error),
    #[error("{0}")]
    Cleaner(String),
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let status = match self {
            Rejection::Foreign | Rejection::Speculative => StatusCode::FORBIDDEN,
            Rejection::Unknown => StatusCode::NOT_FOUND,
            Rejection::Forgotten | Rejection::FileMissing => StatusCode::GONE,
            Rejection::Malformed => StatusCode::BAD_REQUEST,
            Rejection::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Rejection::Stalled => StatusCode::REQUEST_TIMEOUT,
            Rejection::Storage(_) => StatusCode::INSUFFICIENT_STORAGE,
            Rejection::Cleaner(_) => StatusCode::FAILED_DEPENDENCY,
        };
        (status, self.to_string()).into_response()
    }
}

impl From<MultipartError> for Rejection {
    fn from(error: MultipartError) -> Rejection {
        match error.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Rejection::TooLarge,
            _ => Rejection::Malformed,
        }
    }
}
