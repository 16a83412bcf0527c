//! Port forwarding, against a stand-in for a router on loopback.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream, UdpSocket},
    sync::{Arc, Mutex},
};

use bicho::runtime::upnp::{Failure, Forwarding, ForwardingResult};

use crate::support::{has, until};

const PUBLIC: &str = "203.0.113.5";

/// The UPnP error with which a router answers a request to forward, if any.
type Policy = fn(&str) -> Option<u16>;

struct Trial {
    forwarding: Forwarding,
    outcome: ForwardingResult,
    /// Every request that the router has had.
    requests: Arc<Mutex<String>>,
}

fn forward_through(outside_ip: &'static str, policy: Policy) -> Trial {
    let search = UdpSocket::bind("127.0.0.1:0").unwrap();
    let http = TcpListener::bind("127.0.0.1:0").unwrap();
    let search_address = search.local_addr().unwrap();
    let found = format!(
        "HTTP/1.1 200 OK\r\nLOCATION: http://{}/root\r\n\r\n",
        http.local_addr().unwrap()
    );
    std::thread::spawn(move || {
        let (_, from) = search.recv_from(&mut [0; 1500]).unwrap();
        search.send_to(found.as_bytes(), from).unwrap();
    });

    let requests = Arc::<Mutex<String>>::default();
    let log = requests.clone();
    std::thread::spawn(move || {
        for mut stream in http.incoming().flatten() {
            let request = read_request(&mut stream);
            let body = answer(&request, outside_ip, policy);
            *log.lock().unwrap() += &request;
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
            )
            .unwrap();
        }
    });

    let forwarding = Forwarding::start(7777, Some(search_address));
    until("the router has answered", || forwarding.outcome().is_some());
    Trial {
        outcome: forwarding.outcome().unwrap(),
        forwarding,
        requests,
    }
}

fn read_request(stream: &mut TcpStream) -> String {
    let mut request = String::new();
    let mut buffer = [0; 4096];
    while !(request.starts_with("GET") && request.ends_with("\r\n\r\n")
        || request.contains("</s:Envelope>"))
    {
        let len = stream.read(&mut buffer).unwrap();
        request += &String::from_utf8_lossy(&buffer[..len]);
    }
    request
}

fn describe_action(name: &str, arguments: &[&str]) -> String {
    let describe =
        |name| format!("<argument><name>New{name}</name><direction>in</direction></argument>");
    let arguments: String = arguments.iter().map(describe).collect();
    format!("<action><name>{name}</name><argumentList>{arguments}</argumentList></action>")
}

/// What a router with one internet connection says.
fn answer(request: &str, outside_ip: &str, policy: Policy) -> String {
    if request.starts_with("GET /root") {
        let service = "<serviceType>urn:schemas-upnp-org:service:WANIPConnection:1</serviceType>\
            <SCPDURL>/actions</SCPDURL><controlURL>/control</controlURL>";
        return format!(
            "<root><device><serviceList><service>{service}</service></serviceList></device></root>"
        );
    }
    if request.starts_with("GET") {
        let arguments = [
            "ExternalPort",
            "Protocol",
            "InternalPort",
            "InternalClient",
            "LeaseDuration",
        ];
        let add = describe_action("AddPortMapping", &arguments);
        let delete = describe_action("DeletePortMapping", &arguments[..2]);
        return format!("<scpd><actionList>{add}{delete}</actionList></scpd>");
    }
    let actions = [
        "AddPortMapping",
        "DeletePortMapping",
        "GetExternalIPAddress",
    ];
    let action = actions
        .into_iter()
        .find(|name| request.contains(name))
        .unwrap();
    let body = match policy(request).filter(|_| action == "AddPortMapping") {
        Some(code) => format!(
            "<Fault><detail><UPnPError><errorCode>{code}</errorCode>\
            <errorDescription>No</errorDescription></UPnPError></detail></Fault>"
        ),
        None => {
            format!(
                "<{action}Response><NewExternalIPAddress>{outside_ip}</NewExternalIPAddress></{action}Response>"
            )
        }
    };
    format!("<Envelope><Body>{body}</Body></Envelope>")
}

#[test]
fn the_router_is_asked_to_forward_the_port_and_then_to_stop() {
    let Trial {
        forwarding,
        outcome,
        requests,
    } = forward_through(PUBLIC, |_| None);
    assert_eq!(outcome, Ok("203.0.113.5:7777".parse().unwrap()));
    has(
        &requests.lock().unwrap(),
        &[
            "#AddPortMapping",
            "<NewExternalPort>7777",
            "<NewProtocol>UDP",
        ],
    );
    drop(forwarding);
    until("the port is given back", || {
        requests.lock().unwrap().contains("#DeletePortMapping")
    });
}

#[test]
fn a_router_that_has_only_permanent_leases_or_has_given_the_port_away_gets_a_second_try() {
    let permanent_only = forward_through(PUBLIC, |request| {
        (!request.contains("Duration>0<")).then_some(725)
    });
    assert_eq!(permanent_only.outcome.unwrap().port(), 7777);
    let port_taken = forward_through(PUBLIC, |request| {
        request.contains("ExternalPort>7777").then_some(718)
    });
    assert_eq!(port_taken.outcome.unwrap().port(), 7778);
}

#[test]
fn a_refusal_keeps_its_reason_and_a_private_outside_address_is_not_called_reachable() {
    let refused = forward_through(PUBLIC, |_| Some(606)).outcome;
    assert!(
        matches!(&refused, Err(Failure::Refused(reason)) if reason.contains("authorized")),
        "{refused:?}"
    );
    for ip in ["192.168.0.2", "100.64.0.9"] {
        assert_eq!(
            forward_through(ip, |_| None).outcome,
            Err(Failure::NotPublic(ip.parse().unwrap()))
        );
    }
}
